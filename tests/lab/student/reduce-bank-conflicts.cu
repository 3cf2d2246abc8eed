// Right but slow: strided tree.
__global__ void fold(const int* in, int n, int* out) {
  __shared__ int s[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  s[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int h = 1; h < 256; h *= 2) {
    if (2 * h * t < 256) s[2 * h * t] += s[2 * h * t + h];
    __syncthreads();  // level
  }
  if (t == 0) atomicAdd(out, s[0]);
}
void reduce(const int* values, int n, int* result, int* scratch) {
  cudaMemset(result, 0, sizeof(int));
  fold<<<(n + 255) / 256, 256>>>(values, n, result);
}

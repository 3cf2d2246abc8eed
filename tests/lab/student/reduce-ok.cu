// Right.
__global__ void fold(const int* in, int n, int* out) {
  __shared__ int s[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  s[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int h = 128; h > 0; h /= 2) {
    if (t < h) s[t] += s[t + h];
    __syncthreads();  // level
  }
  if (t == 0) atomicAdd(out, s[0]);
}
void reduce(const int* values, int n, int* result, int* scratch) {
  cudaMemset(result, 0, sizeof(int));
  fold<<<(n + 255) / 256, 256>>>(values, n, result);
}

// Wrong.
__constant__ float w[] = {1, 4, 6, 3, -2};
__global__ void filter(const float* in, float* out, int n) {
  __shared__ float s[256 + 4];
  int t = threadIdx.x, i = blockIdx.x * 256 + t;
  s[t + 2] = i < n ? in[i] : 0;
  if (t < 2) {
    s[t] = i - 2 >= 0 ? in[i - 2] : 0;
    s[t + 258] = i + 256 < n ? in[i + 256] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < 5; ++j) sum += w[j] * s[t + 4 - j];
  if (i <= n) out[i] = sum;
}
void convolve(const float* values, float* result, int n) {
  filter<<<(n + 255) / 256, 256>>>(values, result, n);
}

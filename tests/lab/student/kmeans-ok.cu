// Right.
__global__ void nearest(const float* p, const float* c, int* l, int n, int d, int k) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n) return;
  float best = INFINITY;
  for (int j = 0; j < k; ++j) {
    float s = 0;
    for (int a = 0; a < d; ++a) {
      float e = p[i * d + a] - c[j * d + a];
      s += e * e;
    }
    if (s < best) {
      best = s;
      l[i] = j;
    }
  }
}
__global__ void gather(const float* p, const int* l, float* sums, int* count, int n, int d) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n) return;
  for (int a = 0; a < d; ++a) atomicAdd(&sums[l[i] * d + a], p[i * d + a]);
  atomicAdd(&count[l[i]], 1);
}
__global__ void mean(const float* sums, const int* count, float* c, int d, int k) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < k * d && count[i / d]) c[i] = sums[i] / count[i / d];
}
void assign(const float* p, const float* c, int* l, int n, int d, int k) {
  nearest<<<(n + 255) / 256, 256>>>(p, c, l, n, d, k);
}
void lloyd(const float* p, const float* first, float* c, int* l, float* sums, int* count, int n, int d, int k,
           int rounds) {
  cudaMemcpy(c, first, 4 * k * d, cudaMemcpyDeviceToDevice);
  assign(p, c, l, n, d, k);
  while (rounds--) {
    cudaMemset(sums, 0, 4 * k * d);
    cudaMemset(count, 0, 4 * k);
    gather<<<(n + 255) / 256, 256>>>(p, l, sums, count, n, d);
    mean<<<(k * d + 255) / 256, 256>>>(sums, count, c, d, k);
    assign(p, c, l, n, d, k);
  }
}

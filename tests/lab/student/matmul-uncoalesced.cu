// Right but slow: x and y swapped, so loads are strided and banks conflict.
const int T = 32;
__global__ void mm(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float p[T][T], q[T][T];
  int x = threadIdx.y, y = threadIdx.x;
  int r = blockIdx.y * T + y, col = blockIdx.x * T + x;
  float sum = 0;
  for (int at = 0; at < k; at += T) {
    p[y][x] = r < m && at + x < k ? a[r * k + at + x] : 0;
    q[y][x] = col < n && at + y < k ? b[(at + y) * n + col] : 0;
    __syncthreads();  // loaded
    for (int j = 0; j < T; ++j) sum += p[y][j] * q[j][x];
    __syncthreads();  // used
  }
  if (r < m && col < n) c[r * n + col] = sum;
}
void matmul(const float* a, const float* b, float* product, int m, int k, int n) {
  mm<<<dim3((n + T - 1) / T, (m + T - 1) / T), dim3(T, T)>>>(a, b, product, m, k, n);
}

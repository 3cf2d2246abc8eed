// Right but slow: $LANES lanes share each row.
#include <cstdlib>

__global__ void rows_of(const int* starts, const int* c, const float* v, const float* x, float* y, int rows,
                        int lanes) {
  int t = blockIdx.x * 32 + threadIdx.x, row = t / lanes;
  if (row >= rows) return;
  float sum = 0;
  for (int e = starts[row] + t % lanes, end = starts[row + 1]; e < end; e += lanes) {
    sum += v[e] * x[c[e]];
  }
  for (int apart = lanes / 2; apart > 0; apart /= 2) sum += __shfl_down_sync(~0u, sum, apart);
  if (t % lanes == 0) y[row] = sum;
}
void spmv(const int* starts, const int* c, const float* v, const float* x, float* y, int rows, int) {
  const int lanes = std::atoi(std::getenv("LANES"));
  rows_of<<<(rows * lanes + 31) / 32, 32>>>(starts, c, v, x, y, rows, lanes);
}

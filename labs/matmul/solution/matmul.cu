constexpr int tile = 16;

// Each block computes one tile of the product, and each thread one entry.
__global__ void multiply_tiles(const float* a, const float* b, float* product, int m, int k, int n) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * tile + y;
  const int column = blockIdx.x * tile + x;
  float sum = 0;
  for (int first = 0; first < k; first += tile) {
    a_tile[y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
    b_tile[y][x] = first + y < k && column < n ? b[(first + y) * n + column] : 0;
    __syncthreads();
    for (int t = 0; t < tile; ++t) sum += a_tile[y][t] * b_tile[t][x];
    __syncthreads();  // Everyone has read these tiles, so the next may replace them.
  }
  if (row < m && column < n) product[row * n + column] = sum;
}

// a is m x k, b is k x n, and the product is m x n. All are stored row by row, in device memory.
void matmul(const float* a, const float* b, float* product, int m, int k, int n) {
  const dim3 threads(tile, tile);
  const dim3 blocks((n + tile - 1) / tile, (m + tile - 1) / tile);
  multiply_tiles<<<blocks, threads>>>(a, b, product, m, k, n);
}

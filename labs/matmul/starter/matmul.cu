constexpr int tile = 64;  // TODO: can a block have this many threads?

// Each block computes one tile of the product, and each thread one entry.
__global__ void multiply_tiles(const float* a, const float* b, float* product, int m, int k, int n) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * tile + y;
  const int column = blockIdx.x * tile + x;
  // TODO: walk along k, a tile at a time: load, wait, multiply, wait. Then store the sum.
}

// a is m x k, b is k x n, and the product is m x n. All are stored row by row, in device memory.
void matmul(const float* a, const float* b, float* product, int m, int k, int n) {
  const dim3 threads(tile, tile);
  const dim3 blocks((n + tile - 1) / tile, (m + tile - 1) / tile);
  multiply_tiles<<<blocks, threads>>>(a, b, product, m, k, n);
}

constexpr int side = 32;
constexpr int block_rows = 8;

// Each block turns one tile of side x side values. It has side x block_rows threads.
__global__ void turn_tile(const float* grid, float* result, int width, int height) {
  __shared__ float tile[side][side + 1];  // The spare column spreads each column over all banks.
  const int left = blockIdx.x * side;
  const int top = blockIdx.y * side;
  const int lane = threadIdx.x;
  for (int row = threadIdx.y; row < side; row += block_rows) {
    if (top + row < height && left + lane < width) tile[row][lane] = grid[(top + row) * width + left + lane];
  }
  __syncthreads();
  // A column of the tile is a row of the result, so neighbouring lanes also store neighbouring values.
  for (int column = threadIdx.y; column < side; column += block_rows) {
    if (left + column < width && top + lane < height)
      result[(left + column) * height + top + lane] = tile[lane][column];
  }
}

// The grid has `height` rows of `width` floats, and the result `width` rows of `height`. Both are in device
// memory.
void transpose(const float* grid, float* result, int width, int height) {
  const dim3 threads(side, block_rows);
  const dim3 blocks((width + side - 1) / side, (height + side - 1) / side);
  turn_tile<<<blocks, threads>>>(grid, result, width, height);
}

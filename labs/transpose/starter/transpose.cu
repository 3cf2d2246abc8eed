constexpr int side = 32;
constexpr int block_rows = 8;

// Each block turns one tile of side x side values. It has side x block_rows threads.
__global__ void turn_tile(const float* grid, float* result, int width, int height) {
  const int left = blockIdx.x * side;
  const int top = blockIdx.y * side;
  const int lane = threadIdx.x;
  for (int row = threadIdx.y; row < side; row += block_rows) {
    // TODO: move the value at column left + lane of row top + row, if the grid has one there.
    // TODO: when that passes, go through a tile in shared memory.
  }
}

// The grid has `height` rows of `width` floats, and the result `width` rows of `height`. Both are in device
// memory.
void transpose(const float* grid, float* result, int width, int height) {
  const dim3 threads(side, block_rows);
  const dim3 blocks((width + side - 1) / side, (height + side - 1) / side);
  turn_tile<<<blocks, threads>>>(grid, result, width, height);
}

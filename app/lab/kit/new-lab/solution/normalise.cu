// Each block is one warp, and takes one row.
__global__ void normalise_row(const float* grid, float* result, int width) {
  const int start = blockIdx.x * width;
  float squares = 0;
  for (int x = threadIdx.x; x < width; x += 32) {
    const float value = grid[start + x];
    squares += value * value;
  }
  for (int apart = 16; apart > 0; apart /= 2) squares += __shfl_xor_sync(0xffffffff, squares, apart);
  for (int x = threadIdx.x; x < width; x += 32) result[start + x] = grid[start + x] / sqrtf(squares);
}

// Both pointers are to width * height floats in device memory, row by row.
void normalise(const float* grid, float* result, int width, int height) {
  normalise_row<<<height, 32>>>(grid, result, width);
}

// Each block is one warp, and takes one row.
__global__ void normalise_row(const float* grid, float* result, int width) {
  const int start = blockIdx.x * width;
  // TODO: add up the row's squares, and store each value divided by their root.
}

// Both pointers are to width * height floats in device memory, row by row.
void normalise(const float* grid, float* result, int width, int height) {
  normalise_row<<<height, 32>>>(grid, result, width);
}

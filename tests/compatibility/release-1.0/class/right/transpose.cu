__global__ void move_value(const int* grid, int* result, int width, int height) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < width * height) result[i % width * height + i / width] = grid[i];
}

void transpose(const int* grid, int* result, int width, int height) {
  move_value<<<(width * height + 255) / 256, 256>>>(grid, result, width, height);
}

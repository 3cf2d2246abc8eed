__global__ void move_value(const int* grid, int* result, int width, int height) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // TODO
}

void transpose(const int* grid, int* result, int width, int height) {
  move_value<<<(width * height + 255) / 256, 256>>>(grid, result, width, height);
}

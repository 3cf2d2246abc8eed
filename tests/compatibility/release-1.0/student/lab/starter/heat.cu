// One time step for one cell. Column x of row y is at index y * width + x.
__global__ void step_cell(const float* from, float* to, int width, int height, float ax, float ay) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  // TODO: if (x, y) is inside the grid, write its new temperature.
}

// Leaves the grid after `steps` steps, at least one, in `result`. `start` must not change, and `scratch` is
// yours to use. Each points to width * height floats in device memory.
void heat(const float* start, float* result, float* scratch, int width, int height, int steps, float ax,
          float ay) {
  const dim3 threads(32, 8);
  const dim3 blocks(1, 1);  // TODO: cover the grid.
  // TODO: launch once for each step.
  step_cell<<<blocks, threads>>>(start, result, width, height, ax, ay);
}

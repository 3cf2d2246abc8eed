// The row or column that stands in for i, which may lie one past either end.
__device__ int inside(int i, int size) {
  return min(max(i, 0), size - 1);
}

// One time step for one cell. Column x of row y is at index y * width + x.
__global__ void step_cell(const float* from, float* to, int width, int height, float ax, float ay) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const float here = from[y * width + x];
  const float east = from[y * width + inside(x + 1, width)];
  const float west = from[y * width + inside(x - 1, width)];
  const float south = from[inside(y + 1, height) * width + x];
  const float north = from[inside(y - 1, height) * width + x];
  const float dx = (east + west) - 2 * here;
  const float dy = (south + north) - 2 * here;
  to[y * width + x] = (here + ax * dx) + ay * dy;
}

// Leaves the grid after `steps` steps, at least one, in `result`. `start` must not change, and `scratch` is
// yours to use. Each points to width * height floats in device memory.
void heat(const float* start, float* result, float* scratch, int width, int height, int steps, float ax,
          float ay) {
  const dim3 threads(32, 8);
  const dim3 blocks((width + threads.x - 1) / threads.x, (height + threads.y - 1) / threads.y);
  const float* from = start;
  for (int left = steps; left > 0; --left) {
    float* const to = left % 2 == 1 ? result : scratch;  // So that the last step lands in `result`.
    step_cell<<<blocks, threads>>>(from, to, width, height, ax, ay);
    from = to;
  }
}

// The port of wave.frag, on plain memory. What the sampler did at the border, the kernel must do itself.

__device__ float height_at(const float4* state, int x, int y, int width, int height) {
  const int column = min(max(x, 0), width - 1);
  const int row = min(max(y, 0), height - 1);
  return state[row * width + column].x;
}

__global__ void wave(const float4* state, float4* out, int width, int height, float damping) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const float4 own = state[y * width + x];
  const float around = height_at(state, x - 1, y, width, height) + height_at(state, x + 1, y, width, height) +
                       height_at(state, x, y - 1, width, height) + height_at(state, x, y + 1, width, height);
  const float velocity = damping * (own.x - own.y) + 0.25F * (around - 4 * own.x);
  out[y * width + x] = make_float4(own.x + velocity, own.x, 0, 1);
}

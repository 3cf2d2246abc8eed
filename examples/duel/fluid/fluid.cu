// The ports of this folder's shaders, a kernel for each.
#include <glm/glm.hpp>

using glm::vec2;

/// This thread's texel of the output.
struct Texel {
  int width;
  int height;
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;

  __device__ Texel(int columns, int rows) : width(columns), height(rows) {}

  __device__ bool is_outside() const { return x >= width || y >= height; }
  __device__ int index() const { return y * width + x; }

  /// The shaders' `uv`, here or at a neighbour.
  __device__ vec2 uv(int dx = 0, int dy = 0) const {
    return (vec2(x + dx, y + dy) + 0.5F) / vec2(width, height);
  }
};

__device__ float4 sample(cudaTextureObject_t field, vec2 uv) { return tex2D<float4>(field, uv.x, uv.y); }

__global__ void start_velocity(float2* out, int width, int height) {
  const Texel own(width, height);
  if (own.is_outside()) return;
  const vec2 away = (own.uv() - vec2(0.375F, 0.25F)) * 4.0F;
  const float inside = fmaxf(1 - glm::dot(away, away), 0);
  out[own.index()] = make_float2(inside * inside * 0.5F, inside * inside);
}

__global__ void start_dye(float4* out, int width, int height) {
  const Texel own(width, height);
  if (own.is_outside()) return;
  const auto stripes = [](float place) { return fabsf(2 * (4 * place - floorf(4 * place)) - 1); };
  const vec2 uv = own.uv();
  out[own.index()] = make_float4(stripes(uv.x), stripes(uv.y), uv.y, 1);
}

__global__ void advect(cudaTextureObject_t velocity, cudaTextureObject_t carried, float4* out, int width,
                       int height, int velocity_width, int velocity_height) {
  const Texel own(width, height);
  if (own.is_outside()) return;
  const float4 flow = sample(velocity, own.uv());
  const vec2 moved = vec2(flow.x, flow.y) / vec2(velocity_width, velocity_height);
  out[own.index()] = sample(carried, own.uv() - moved);
}

__global__ void find_divergence(cudaTextureObject_t velocity, float* out, int width, int height) {
  const Texel own(width, height);
  if (own.is_outside()) return;
  const float across = sample(velocity, own.uv(1, 0)).x - sample(velocity, own.uv(-1, 0)).x;
  const float up = sample(velocity, own.uv(0, 1)).y - sample(velocity, own.uv(0, -1)).y;
  out[own.index()] = 0.5F * (across + up);
}

__global__ void jacobi(cudaTextureObject_t pressure, const float* divergence, float* out, int width,
                       int height) {
  const Texel own(width, height);
  if (own.is_outside()) return;
  const float around = sample(pressure, own.uv(-1, 0)).x + sample(pressure, own.uv(1, 0)).x +
                       sample(pressure, own.uv(0, -1)).x + sample(pressure, own.uv(0, 1)).x;
  out[own.index()] = 0.25F * (around - divergence[own.index()]);
}

__global__ void project(cudaTextureObject_t velocity, cudaTextureObject_t pressure, float2* out, int width,
                        int height) {
  const Texel own(width, height);
  if (own.is_outside()) return;
  const float across = sample(pressure, own.uv(1, 0)).x - sample(pressure, own.uv(-1, 0)).x;
  const float up = sample(pressure, own.uv(0, 1)).x - sample(pressure, own.uv(0, -1)).x;
  const float4 flow = sample(velocity, own.uv());
  out[own.index()] = make_float2(flow.x - 0.5F * across, flow.y - 0.5F * up);
}

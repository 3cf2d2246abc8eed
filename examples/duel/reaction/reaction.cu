// The port of reaction.frag. With GLM and a texture object, which wraps as the sampler does, it is nearly a
// copy.
#include <glm/glm.hpp>

using glm::vec2;

__global__ void react(cudaTextureObject_t chemicals, float4* out, int width, int height, float feed,
                      float kill) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const auto at = [&](float dx, float dy) {
    // A fragment lies at the centre of its texel.
    const auto texel = tex2D<float4>(chemicals, (x + 0.5F + dx) / width, (y + 0.5F + dy) / height);
    return vec2(texel.x, texel.y);
  };
  const vec2 own = at(0, 0);
  const vec2 laplacian = at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4.0F * own;
  const float eaten = own.x * own.y * own.y;
  const vec2 reaction(feed * (1 - own.x) - eaten, eaten - (feed + kill) * own.y);
  const vec2 next = own + vec2(0.16F, 0.08F) * laplacian + reaction;
  out[y * width + x] = make_float4(next.x, next.y, 0, 1);
}

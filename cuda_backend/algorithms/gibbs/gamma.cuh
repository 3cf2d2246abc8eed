// Gamma draws in float, by the method of Marsaglia and Tsang (2000). shaders/gibbs/gamma.glsl is the twin.
#pragma once

#include <gpuduel/cuda.cuh>

#include <numbers>

#include "numerics/philox.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// The random numbers of one attempt at one draw.
struct RandomNumbers {
  RandomWords words;

  /// In (0, 1].
  __device__ float uniform(int word) const {
    return fmaf(static_cast<float>(words[word]), 0x1p-32F, 0x1p-33F);
  }
  __device__ float log_uniform(int word) const { return __logf(uniform(word)); }

  /// Box and Muller's. The fast log may be a hair above 0.
  __device__ float normal() const {
    constexpr float pi = std::numbers::pi_v<float>;
    const float squared = fmaxf(-2 * log_uniform(0), 1e-12F);
    return squared * rsqrtf(squared) * __cosf(fmaf(uniform(1), 2 * pi, -pi));
  }
};

/// Tries for a Gamma(shape, 1) draw with shape >= 1, and gives 0 if it is rejected.
__device__ inline float try_gamma(float shape, const RandomNumbers& randoms) {
  const float d = shape - 1.0F / 3;
  const float t = randoms.normal() * rsqrtf(9 * d);
  const float root = 1 + t;
  // log(1 + t) less its first three terms. The usual test cancels them in floats, which fails at large
  // shapes.
  const float rest = fabsf(t) < 0.125F
                         ? (t * t) * (t * t) * fmaf(fmaf(fmaf(t, 1.0F / 7, -1.0F / 6), t, 0.2F), t, -0.25F)
                         : fmaf(fmaf(fmaf(t, -1.0F / 3, 0.5F), t, -1), t, __logf(root));
  return root > 0 && randoms.log_uniform(2) < 3 * d * rest ? d * root * root * root : 0;
}

struct GammaDraw {
  float value;
  /// Right even where the value is too small for a float.
  float log;
};

/// Attempts count up in the counter's last word. Under one in twenty fails.
__device__ inline GammaDraw draw_gamma(float shape, float rate, RandomWords counter, std::uint64_t seed) {
  constexpr std::uint32_t most_attempts = 32;
  const bool is_boosted = shape < 1;
  RandomNumbers randoms{};
  float drawn = 0;
  for (counter[3] = 0; drawn == 0 && counter[3] < most_attempts; ++counter[3]) {
    randoms = {philox(counter, seed)};
    drawn = try_gamma(is_boosted ? shape + 1 : shape, randoms);
  }
  drawn = __fdividef(drawn, rate);
  if (!is_boosted) return {drawn, __logf(drawn)};

  // Gamma(shape) is Gamma(shape + 1) times a uniform to the power of 1 / shape.
  const float log = __logf(drawn) + __fdividef(fminf(randoms.log_uniform(3), 0), shape);
  return {__expf(log), log};
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

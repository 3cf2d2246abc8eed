// The twin of shaders/convolve/filter.glsl.
#pragma once

#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

namespace gpuduel::cuda::inline GPUDUEL_TARGET::convolve {

/// A kernel's parameters lie in constant memory, which hands one tap to a whole warp at once.
struct Filter {
  float taps[Convolve::max_taps];
  int radius;
  bool clamps;

  template <class Values>
  __device__ float value_at(const Values& values, Index index) const {
    if (index >= 0 && index < values.size) return values[index];
    return clamps ? values[index < 0 ? 0 : values.size - 1] : 0;
  }
};

inline Filter filter_of(const Convolve::Input& input) {
  Filter filter{.radius = static_cast<int>(input.taps.size() / 2),
                .clamps = input.boundary == Convolve::Boundary::clamp};
  std::ranges::copy(input.taps, filter.taps);
  return filter;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::convolve

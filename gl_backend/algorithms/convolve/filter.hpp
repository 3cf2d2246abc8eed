// The host's half of shaders/convolve/filter.glsl.
#pragma once

#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/gl.hpp>

#include <vector>

namespace gpuduel::gl::convolve {

inline Defines filter_defines(const Convolve::Input& shapes, Index channels) {
  return {{"RADIUS", std::ssize(shapes.taps) / 2}, {"CHANNELS", channels}};
}

inline std::vector<Uniform> filter_uniforms(const Convolve::Input& shapes) {
  // The shaders index with an int, and look a filter's length past the end.
  if (shapes.values.size() > (Index{1} << 31) - 512)
    throw Unsupported("convolve on OpenGL takes at most 2^31 - 512 values");
  std::vector<float> taps = shapes.taps;
  taps.resize(round_up(std::ssize(taps), 4));
  return {{"count", shapes.values.size()},
          {"clamps", shapes.boundary == Convolve::Boundary::clamp},
          {"taps", taps}};
}

}  // namespace gpuduel::gl::convolve

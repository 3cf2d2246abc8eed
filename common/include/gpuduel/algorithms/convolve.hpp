#pragma once

#include <string_view>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// out[i] is the sum of taps[j] x[i + r - j] for rising j, where r is the radius of the taps.
struct Convolve {
  static constexpr std::string_view name = "convolve";
  static constexpr int max_taps = 255;

  enum class Boundary {
    zero,   ///< Values past the ends are 0.
    clamp,  ///< Values past the ends repeat the nearest one.
  };

  struct Input {
    Array<float> values;
    /// An odd number of them.
    std::vector<float> taps{1, 3, 1};
    Boundary boundary = Boundary::zero;
  };

  struct Output {
    Array<float> values;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

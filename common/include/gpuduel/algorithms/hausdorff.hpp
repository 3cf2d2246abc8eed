#pragma once

#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// The farthest that a point of one set lies from the other set.
struct Hausdorff {
  static constexpr std::string_view name = "hausdorff";

  /// One row of x and y for each point.
  struct Input {
    Array<double> points;
    Array<double> others;
  };

  struct Output {
    /// The larger of the two below.
    float value = 0;
    /// From `points` to `others`.
    float forward = 0;
    float backward = 0;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

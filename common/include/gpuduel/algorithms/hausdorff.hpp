#pragma once

#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// The farthest that a point of one set lies from the other set.
struct Hausdorff {
  static constexpr std::string_view name = "hausdorff";

  /// One row of x and y for each point, and of z if `dimensions` is 3.
  struct Input {
    Array<double> points;
    Array<double> others;
    /// 2 or 3. Unset means 2.
    std::optional<int> dimensions;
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

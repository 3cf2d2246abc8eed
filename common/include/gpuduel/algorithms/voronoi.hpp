#pragma once

#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>
#include <gpuduel/plane.hpp>

namespace gpuduel {

struct Algorithm;

/// The nearest point to the centre of each cell: the lower envelope of the points' distance functions.
struct Voronoi {
  static constexpr std::string_view name = "voronoi";

  struct Input {
    /// One row of x and y for each site.
    Array<double> points;
    GridSize grid;
    /// Unset: the points' box with a margin of 5%.
    std::optional<Bounds> bounds;
  };

  /// Row 0 lies at the bounds' y0.
  struct Output {
    /// The nearest site; of several, the first.
    Array<std::int32_t> labels;
    Array<float> distance;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

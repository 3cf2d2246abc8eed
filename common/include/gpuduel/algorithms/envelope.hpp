#pragma once

#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>
#include <gpuduel/plane.hpp>

namespace gpuduel {

struct Algorithm;

/// Evaluates n functions at the centre of each cell, and keeps the lowest, the highest or the k-th value.
struct Envelope {
  static constexpr std::string_view name = "envelope";

  enum class Family {
    distance,  ///< From the point (x, y).
    plane,     ///< (a x + b y) + c. Without a column c these are the duals of points.
  };

  enum class Side { lower, upper, extent, level };

  struct Input {
    /// One row for each function.
    Array<double> functions;
    Family family = Family::distance;
    Side side = Side::lower;
    /// Which level, from 1. Unset: the median, which is n / 2 rounded up.
    std::optional<Index> k;
    GridSize grid;
    /// Unset: the points' box with a margin of 5%, or for planes -1 to 1.
    std::optional<Bounds> bounds;
  };

  struct Output {
    /// Row 0 lies at the bounds' y0.
    Array<float> field;
    float min = 0;
    float max = 0;
    /// row * width + column; of several, the first.
    Index argmin = 0;
    Index argmax = 0;
    /// The rounds that the slowest cell needed. It depends on the variant.
    Index passes = 1;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

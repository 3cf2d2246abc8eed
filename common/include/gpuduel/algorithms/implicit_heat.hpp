#pragma once

#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// Heat diffusion that is stable at any rate. A step solves (1 + l + r) y - l y_before - r y_after = x along
/// every row, and then along every column. l and r link a cell to its two neighbours, and are 0 at the edges.
struct ImplicitHeat {
  static constexpr std::string_view name = "implicit-heat";

  struct Input {
    Array<float> grid;
    /// Of the grid's shape, and not negative. Empty means ones.
    Array<float> conductivity;
    /// Two neighbours are linked by this times the lesser of their conductivities.
    float rate = 8;
    int steps = 1;

    /// Always of the grid's shape.
    Array<float> conductivity_or_ones() const;
  };

  struct Output {
    Array<float> grid;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

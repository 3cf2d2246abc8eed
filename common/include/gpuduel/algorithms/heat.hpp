#pragma once

#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// Heat diffusion. One step is dx = (E + W) - 2T, dy = (S + N) - 2T, T' = (T + ax dx) + ay dy.
struct Heat {
  static constexpr std::string_view name = "heat";

  enum class Boundary {
    insulated,  ///< A missing neighbour is the cell itself.
    fixed,      ///< Edge cells keep their values.
    periodic,   ///< The grid wraps around.
  };

  struct Input {
    Array<float> grid;
    int steps = 100;
    float ax = 0.2F;
    float ay = 0.2F;
    Boundary boundary = Boundary::insulated;
    bool allow_unstable = false;
  };

  struct Output {
    Array<float> grid;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

#pragma once

#include <cstdint>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// The pull of bodies in the plane on each other.
struct NBody {
  static constexpr std::string_view name = "nbody";

  struct Input {
    /// One row of x and y for each body.
    Array<double> points;
    /// Of any sign. Empty: ones.
    Array<double> masses;
    /// Of a multipole series, from 1 to 16. Each further one halves the error that is allowed.
    std::int32_t terms = 16;
  };

  struct Output {
    /// One row for each body: the sum of m d / |d|^2, where d leads to another body and m is that one's mass.
    Array<double> field;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

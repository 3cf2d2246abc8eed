#pragma once

#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// One number from many. Float sums and products follow the perfect binary tree over neighbours.
struct Reduce {
  static constexpr std::string_view name = "reduce";

  enum class Op { sum, product, min, max, argmin, argmax };

  struct Input {
    /// f32, i32 or u32.
    AnyArray values;
    Op op = Op::sum;
  };

  struct Output {
    /// An integer sum has 64 bits, a product is a float, an index is an i64, and the rest keep their type.
    Scalar value;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

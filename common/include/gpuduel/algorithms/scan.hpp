#pragma once

#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// Running sums, minima or maxima. Integer sums wrap as 32-bit, and a NaN wins every min and max after it.
struct Scan {
  static constexpr std::string_view name = "scan";

  enum class Op { sum, min, max };

  struct Input {
    /// f32, i32 or u32.
    AnyArray values;
    Op op = Op::sum;
    /// Leaves each value out of its own result. The first result is then 0 for a sum, the type's greatest
    /// value for a min and its least for a max; for floats those are infinite.
    bool exclusive = false;
  };

  struct Output {
    /// Of the input's type.
    AnyArray values;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

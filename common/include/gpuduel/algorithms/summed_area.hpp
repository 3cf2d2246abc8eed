#pragma once

#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// Each cell of the table is the sum of the rectangle from the grid's top left corner to that cell,
/// inclusive. Integer sums wrap as 32-bit.
struct SummedArea {
  static constexpr std::string_view name = "summed-area";

  struct Input {
    /// f32, i32 or u32.
    AnyArray grid;
  };

  struct Output {
    /// Of the grid's type and shape.
    AnyArray table;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

#pragma once

#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// Rows become columns, and every value keeps its bits.
struct Transpose {
  static constexpr std::string_view name = "transpose";

  struct Input {
    /// f32, i32 or u32.
    AnyArray grid;
  };

  struct Output {
    AnyArray grid;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

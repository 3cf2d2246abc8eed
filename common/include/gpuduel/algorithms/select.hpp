#pragma once

#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// The value that Sort would put in the k-th place, with all its bits.
struct Select {
  static constexpr std::string_view name = "select";

  struct Input {
    /// f32, i32 or u32.
    AnyArray values;
    /// From 1. Unset: the lower median.
    std::optional<Index> k;

    Index k_or_median() const { return k.value_or(ceil_div(values.size(), 2)); }
  };

  struct Output {
    Scalar value;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

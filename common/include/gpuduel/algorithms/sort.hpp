#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// A stable, ascending sort that keeps every bit. -0 ties with +0, and all NaNs tie in the last place.
struct Sort {
  static constexpr std::string_view name = "sort";

  struct Input {
    /// f32, i32 or u32.
    AnyArray keys;
    bool indices = false;
  };

  struct Output {
    AnyArray keys;
    /// Where each key stood in the input, if that was asked for.
    std::optional<Array<std::uint32_t>> indices;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

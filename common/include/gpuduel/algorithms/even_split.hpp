#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// Splits weights into two parts whose sums are as close as possible, by trying every way to do it.
struct EvenSplit {
  static constexpr std::string_view name = "even-split";
  static constexpr int max_weights = 40;

  struct Input {
    /// Their sizes must add up to less than 2^31.
    Array<std::int32_t> weights;
    /// Only the generator of weights reads these two. To make the same weights in code, call `powers`.
    std::optional<int> n;
    int power = 5;
  };

  struct Output {
    /// Between the two sums; never negative.
    std::int64_t difference = 0;
    /// The lowest of the best masks. Bit i puts weight i in the first part.
    std::uint64_t mask = 0;
    /// Of the first part and of the second.
    Array<std::int32_t> sums;
  };

  /// 1^power, 2^power... n^power. Throws InputError if they are too many or too large.
  static Array<std::int32_t> powers(int n, int power);

  static Algorithm contract();
};

}  // namespace gpuduel

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// How many values fall into each of some equal bins. A bin holds its lower edge, and the last one both.
struct Histogram {
  static constexpr std::string_view name = "histogram";
  static constexpr int max_bins = 1 << 22;

  struct Input {
    /// f32, i32 or u32.
    AnyArray values;
    int bins = 256;
    /// The lowest and the highest edge. Empty: the least and the greatest finite value.
    std::vector<double> range;
  };

  struct Output {
    /// NaN and values outside the range are not counted.
    Array<std::uint32_t> counts;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

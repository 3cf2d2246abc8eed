// The order of a stable sort, for CPU references.
#pragma once

#include <cstdint>
#include <vector>

#include <gpuduel/reference.hpp>

namespace gpuduel {

/// A value's rank above its position. No two are equal, so any sort of these is a stable sort of the values.
using RankedPosition = std::int64_t;

constexpr std::uint32_t position_in(RankedPosition ranked) { return static_cast<std::uint32_t>(ranked); }

inline std::vector<RankedPosition> ranked_positions(const AnyArray& array) {
  std::vector<RankedPosition> ranked(array.size());
  with_32_bit_type(array.type(), [&]<class T>(T) {
    constexpr Index middle_rank = std::is_unsigned_v<T> ? Index{1} << 31 : 0;
    const Array<T> values = array.as<T>();
    parallel_for(values.size(), 4, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) ranked[i] = (sort_rank(values[i]) - middle_rank) << 32 | i;
    });
  });
  return ranked;
}

}  // namespace gpuduel

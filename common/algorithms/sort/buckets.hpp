// The numbers on which the bucket sorts of both backends agree.
#pragma once

#include <algorithm>
#include <span>

#include <gpuduel/array.hpp>

namespace gpuduel {

inline constexpr int bucket_count = 256;

/// The histogram from which `hybrid` takes its edges has sixteen bins for each bucket.
inline constexpr int key_bin_bits = 12;
inline constexpr int key_bins = 1 << key_bin_bits;

/// With 32 picks for each bucket, the largest is seldom twice the mean. A short list has fewer picks than
/// buckets, and leaves some empty.
constexpr Index pick_count(Index count) { return std::min<Index>(ceil_div(count, 32), 32 * bucket_count); }

/// `starts` ends with the length of the list.
inline Index largest_bucket(std::span<const std::uint32_t> starts) {
  Index largest = 0;
  for (std::size_t i = 1; i < starts.size(); ++i)
    largest = std::max<Index>(largest, starts[i] - starts[i - 1]);
  return largest;
}

}  // namespace gpuduel

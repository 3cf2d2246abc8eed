// The nodes that walks start from: one of every 16 in a row. A hash picks it, so no common order of links
// avoids them.
#pragma once

#include <cstdint>

namespace gpuduel::cuda {

inline constexpr int nodes_per_splitter = 16;

/// Among random links, a walk this long misses every splitter once in 10^28 times.
inline constexpr int longest_walk = 1024;

constexpr std::int64_t splitter_of(std::int64_t group) {
  std::uint32_t hash = static_cast<std::uint32_t>(group) * 0x9e3779b9U;
  hash = (hash ^ (hash >> 15)) * 0x85ebca6bU;
  return group * nodes_per_splitter + (hash >> 16) % nodes_per_splitter;
}

}  // namespace gpuduel::cuda

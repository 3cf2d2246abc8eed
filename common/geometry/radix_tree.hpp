// What the host knows of the tree that `tree` defines and `nbody` walks.
#pragma once

#include <algorithm>
#include <bit>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// Nodes are numbered in 32 signed bits, and their boxes must fit one array.
inline constexpr Index most_tree_points = Index{1} << 29;

/// How many bits of a Morton code each axis gets.
constexpr int bits_per_axis(Index dimensions) { return dimensions == 2 ? 16 : 10; }

/// The most inner nodes above a leaf: each tells one more bit of the code, and then of the position.
constexpr Index most_tree_levels(Index points) {
  return std::min<Index>(points - 1, 32 + std::bit_width(static_cast<std::uint64_t>(points - 1)));
}

}  // namespace gpuduel

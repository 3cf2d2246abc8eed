// The tree of primitives/look_back.cuh, once for every row or every column of a grid.
#pragma once

#include "primitives/look_back.cuh"
#include "primitives/scan_operations.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::summed_area {

/// One thread walks each tree, so nodes have fewer children. A node's slots for all lines lie side by side.
struct LineTrees {
  static constexpr int fan_bits = 3;
  static constexpr int fan = 1 << fan_bits;

  Span<std::uint64_t> slots;
  Index lines;
  unsigned tiles;

  /// Nobody looks back at the last tile, or at a node above it.
  static Index slot_count(Index lines, Index tiles) {
    Index nodes = 0;
    for (Index on_level = tiles - 1; on_level > 0; on_level /= fan) nodes += on_level;
    return nodes * lines;
  }

  /// Publishes a line's total in this tile, and returns its running sums at the tile's ends.
  template <class Sum>
  __device__ Ends<Sum> look_back(Index line, unsigned tile, Sum total) const {
    // Upwards, through the nodes that end with this tile.
    int level = 0;
    Index level_start = line;
    for (;; ++level) {
      const unsigned node = ancestor(tile, level);
      if (node < slots_on(level)) publish(slots[level_start + node * lines], flagged(total));
      if (node % fan != fan - 1) break;
      total = family_of(node, level_start, total).total();
      level_start += slots_on(level) * lines;
    }
    const int highest_ending = level;
    for (; ancestor(tile, level) >= fan; ++level) level_start += slots_on(level) * lines;

    // Downwards, because the largest blocks are added first.
    Ends<Sum> ends{};
    for (;; level_start -= slots_on(--level) * lines) {
      const unsigned node = ancestor(tile, level);
      family_of(node, level_start, total).hand_down(ends, [&](unsigned child, Ends<Sum> own) {
        if (child == node % fan) ends = {own.before, level == highest_ending ? own.after : ends.after};
      });
      if (level == 0) return ends;
    }
  }

 private:
  __device__ static unsigned ancestor(unsigned tile, int level) { return tile >> (fan_bits * level); }
  __device__ unsigned slots_on(int level) const { return ancestor(tiles - 1, level); }

  /// Waits for a node's elder siblings, and puts `total` after them.
  template <class Sum>
  __device__ ThreadTree<Add<Sum>, fan> family_of(unsigned node, Index level_start, Sum total) const {
    const unsigned elders = node % fan;
    const Index first = level_start + (node - elders) * lines;
    for (;; pause()) {
      std::uint64_t seen[fan];
      bool is_ready = true;
#pragma unroll
      for (unsigned i = 0; i < fan; ++i)
        seen[i] = i < elders ? peek(slots[first + i * lines]) : flagged(total);
#pragma unroll
      for (const std::uint64_t slot : seen) is_ready = is_ready && slot != 0;
      if (is_ready) return {Add<Sum>{}, [&](int i) { return unflagged<Sum>(seen[i]); }};
    }
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::summed_area

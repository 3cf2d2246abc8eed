// How the tiles of a single-pass scan learn the result of all tiles before them.
//
// Merrill and Garland's decoupled look-back adds up whatever its predecessors have ready, so the order of its
// additions, and with it a float sum, depends on timing. Here it is that of sum_tree.cuh. Tiles are the
// leaves of a tree with 32 children a node, and each publishes its total. The last tile under a node also
// publishes that node's total. What lies before a tile is then the elder siblings of itself and of each of
// its ancestors: one load by one warp for each level, and no chain of waits longer than the tree is tall.
#pragma once

#include <bit>

#include "primitives/sum_tree.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Blocks may start in any order, so they draw their tiles' numbers: a tile then only waits for tiles that
/// are running. The whole block calls it, once.
__device__ inline unsigned take_ticket(Span<unsigned> tickets) {
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(&tickets[0], 1U);
  __syncthreads();
  return ticket;
}

/// A slot is zero until it holds a flag above a 32-bit total. One store sets both, so no fence is needed.
template <class Partial>
__device__ std::uint64_t flagged(Partial total) {
  return std::uint64_t{1} << 32 | std::bit_cast<std::uint32_t>(total);
}

template <class Partial>
__device__ Partial unflagged(std::uint64_t slot) {
  return std::bit_cast<Partial>(static_cast<std::uint32_t>(slot));
}

/// What a kernel takes.
struct TileTree {
  static constexpr int levels = 4;

  Span<unsigned> tickets;
  Span<std::uint64_t> slots[levels];

  __device__ unsigned take_tile() const { return take_ticket(tickets); }

  /// Publishes a tile's total and returns the result of all earlier tiles. The whole block calls it, once.
  template <class Op, class Partial>
  __device__ Partial before_tile(const Op& op, unsigned tile, Partial total) const {
    __shared__ Partial before;
    if (warp_index() == 0) {
      const Partial found = look_back(op, tile, total);
      if (lane_index() == 0) before = found;
    }
    __syncthreads();
    return before;
  }

  /// The same for one warp, which leaves the others free to work meanwhile.
  template <class Op, class Partial>
  __device__ Partial look_back(const Op& op, unsigned tile, Partial total) const {
    return ends_of_tile(op, tile, total).before;
  }

  template <class Op, class Partial>
  __device__ Ends<Partial> ends_of_tile(const Op& op, unsigned tile, Partial total) const {
    std::uint64_t elders[levels] = {};
    return ends_of_ancestor<0>(op, tile, total, true, elders);
  }

 private:
  __device__ static unsigned ancestor(unsigned tile, int level) { return tile >> (5 * level); }

  /// Only the last tile under a node knows its `total`, and only that one needs its `after`.
  template <int level, class Op, class Partial>
  __device__ Ends<Partial> ends_of_ancestor(const Op& op, unsigned tile, Partial total, bool is_last_tile,
                                            std::uint64_t (&elders)[levels]) const {
    if constexpr (level < levels) {
      const unsigned node = ancestor(tile, level);
      if (is_last_tile && lane_index() == 0) publish(slots[level][node], flagged(total));
      if (node > 0) {
        wait_for_elders<level>(op, tile, elders);
        const auto place = static_cast<int>(node % warp_size);
        const WarpTree<Op> family(op, lane_index() == place ? total : unflagged<Partial>(elders[level]));
        const Ends<Partial> ends = family.own_ends(ends_of_ancestor<level + 1>(
            op, tile, family.total(), is_last_tile && place == warp_size - 1, elders));
        return {__shfl_sync(all_lanes, ends.before, place), __shfl_sync(all_lanes, ends.after, place)};
      }
    }
    return outer_ends(op, total);
  }

  /// The higher levels are asked for too, so that their answers are here by the time they are needed.
  template <int level, class Op>
  __device__ void wait_for_elders(const Op& op, unsigned tile, std::uint64_t (&elders)[levels]) const {
    for (bool is_retry = false; __any_sync(all_lanes, elders[level] == 0); is_retry = true) {
      if (is_retry) pause();
#pragma unroll
      for (int asked = level; asked < levels; ++asked) {
        if (elders[asked] == 0) elders[asked] = peek_at_elder(op, tile, asked);
      }
    }
  }

  /// Lane i looks at sibling i.
  template <class Op>
  __device__ std::uint64_t peek_at_elder(const Op& op, unsigned tile, int level) const {
    const unsigned node = ancestor(tile, level);
    const unsigned sibling = node / warp_size * warp_size + lane_index();
    return sibling < node ? peek(slots[level][sibling]) : flagged(op.identity);
  }
};

/// Owns the tree's memory, for up to 2^20 tiles.
class LookBack {
 public:
  LookBack(Workspace& gpu, Index tiles)
      : gpu_(gpu),
        tiles_(tiles),
        memory_(gpu.scratch<std::uint64_t>("look-back", {start_of(TileTree::levels)})) {}

  /// Clears the tree for one launch.
  TileTree fresh_tree() const {
    const Span<std::uint64_t> memory = memory_;
    gpu_.fill_bytes(memory);
    TileTree tree{.tickets = memory.as<unsigned>()};
    for (int level = 0; level < TileTree::levels; ++level)
      tree.slots[level] = memory.subspan(start_of(level), start_of(level + 1) - start_of(level));
    return tree;
  }

 private:
  /// The tickets come first. Siblings share cache lines with nothing else.
  Index start_of(int level) const {
    Index start = warp_size;
    for (Index nodes = tiles_; level > 0; --level) {
      start += round_up(nodes, warp_size);
      nodes = ceil_div(nodes, warp_size);
    }
    return start;
  }

  Workspace& gpu_;
  Index tiles_;
  Buffer<std::uint64_t> memory_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

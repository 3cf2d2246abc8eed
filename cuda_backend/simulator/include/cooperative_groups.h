// Cooperative groups, written with the barriers and shuffles that they stand for.
#pragma once

#include <bit>
#include <cstring>

#include "cuda_runtime.h"

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
namespace cooperative_groups::inline simulated {

using gpuduel::simulator::Site;

namespace detail {

inline unsigned rank_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
inline unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }

/// The lanes of a tile whose first thread has this rank in the block, or 0 if it is wider than a warp.
inline unsigned tile_lanes(unsigned first, unsigned size) {
  if (size > warpSize) return 0;
  const unsigned present = block_size() - first < size ? block_size() - first : size;
  return ~0U >> (warpSize - present) << first % warpSize;
}

}  // namespace detail

/// Some lanes of one warp, or whole warps. Whole warps meet at the block's barrier, so every such group of a
/// block must come to it.
class thread_group {
 public:
  thread_group(unsigned size, unsigned rank, unsigned lanes) : size_(size), rank_(rank), lanes_(lanes) {}

  unsigned size() const { return size_; }
  unsigned num_threads() const { return size_; }
  unsigned thread_rank() const { return rank_; }
  void sync(Site site = {}) const { lanes_ == 0 ? __syncthreads(site) : __syncwarp(lanes_); }

 protected:
  unsigned lanes() const { return lanes_; }

 private:
  unsigned size_;
  unsigned rank_;
  unsigned lanes_;
};

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(detail::block_size(), detail::rank_in_block(), 0) {}

  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

/// Lanes of one warp, ranked in order.
class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(unsigned lanes)
      : thread_group(std::popcount(lanes),
                     std::popcount(lanes & ~(~0U << detail::rank_in_block() % warpSize)), lanes) {}

  template <class T>
  T shfl(T value, unsigned rank) const {
    const int lane = static_cast<int>(__fns(lanes(), 0, static_cast<int>(rank % size()) + 1));
    unsigned words[(sizeof(T) + 3) / 4] = {};
    std::memcpy(words, &value, sizeof(T));
    for (unsigned& word : words) word = __shfl_sync(lanes(), word, lane);
    std::memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
  }
  template <class T>
  T shfl_up(T value, unsigned distance) const {
    return shfl_or_keep(value, thread_rank() - distance);
  }
  template <class T>
  T shfl_down(T value, unsigned distance) const {
    return shfl_or_keep(value, thread_rank() + distance);
  }
  template <class T>
  T shfl_xor(T value, unsigned flipped) const {
    return shfl_or_keep(value, thread_rank() ^ flipped);
  }

  int any(int vote) const { return __any_sync(lanes(), vote); }
  int all(int vote) const { return __all_sync(lanes(), vote); }
  unsigned ballot(int vote) const { return by_rank(__ballot_sync(lanes(), vote)); }
  template <class T>
  unsigned match_any(T value) const {
    return by_rank(__match_any_sync(lanes(), value));
  }
  template <class T>
  unsigned match_all(T value, int& all_equal) const {
    return by_rank(__match_all_sync(lanes(), value, &all_equal));
  }

  friend coalesced_group labeled_partition(const coalesced_group& group, int label);

 private:
  template <class T>
  T shfl_or_keep(T value, unsigned rank) const {
    return shfl(value, rank < size() ? rank : thread_rank());
  }

  unsigned by_rank(unsigned by_lane) const {
    unsigned bits = 0;
    unsigned rank = 0;
    for (unsigned left = lanes(); left != 0; left &= left - 1)
      bits |= (by_lane >> std::countr_zero(left) & 1) << rank++;
    return bits;
  }
};

namespace detail {

/// A tile of whole warps, which has no shuffles.
struct WideTile : thread_group {
  explicit WideTile(unsigned size) : thread_group(size, rank_in_block() % size, 0) {}
};

}  // namespace detail

template <unsigned Size, class Parent = void>
class thread_block_tile : public std::conditional_t<(Size > warpSize), detail::WideTile, coalesced_group> {
  static_assert(std::has_single_bit(Size), "a tile's size is a power of two");
  using Base = std::conditional_t<(Size > warpSize), detail::WideTile, coalesced_group>;

 public:
  explicit thread_block_tile(const thread_group& parent)
      : Base(Size > warpSize ? Size : detail::tile_lanes(detail::rank_in_block() / Size * Size, Size)),
        tile_(parent.thread_rank() / Size),
        tiles_((parent.size() + Size - 1) / Size) {}

  template <class OtherParent>
  thread_block_tile(const thread_block_tile<Size, OtherParent>& other)
      : Base(other), tile_(other.meta_group_rank()), tiles_(other.meta_group_size()) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  unsigned meta_group_rank() const { return tile_; }
  unsigned meta_group_size() const { return tiles_; }

 private:
  unsigned tile_;
  unsigned tiles_;
};

class grid_group {
 public:
  static bool is_valid() { return num_blocks() == 1; }
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() {
    return blockIdx.x + gridDim.x * (blockIdx.y + 1ULL * gridDim.y * blockIdx.z);
  }
  static unsigned long long size() { return num_blocks() * detail::block_size(); }
  static unsigned long long num_threads() { return size(); }
  static unsigned long long thread_rank() {
    return block_rank() * detail::block_size() + detail::rank_in_block();
  }
  static dim3 block_index() { return blockIdx; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_blocks() { return gridDim; }

  static void sync(Site site = {}) {
    if (!is_valid()) gpuduel::simulator::fail("the simulator lacks barriers across a grid");
    __syncthreads(site);
  }
};

/// On older cards, tiles wider than a warp need this in shared memory.
template <unsigned most_threads = 1024>
struct block_tile_memory {};

inline thread_block this_thread_block() { return {}; }
template <unsigned most_threads>
thread_block this_thread_block(block_tile_memory<most_threads>&) {
  return {};
}
inline grid_group this_grid() { return {}; }
inline coalesced_group coalesced_threads(Site site = {}) { return coalesced_group(__activemask(site)); }
inline thread_block_tile<1> this_thread() { return thread_block_tile<1>(this_thread_block()); }

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}
inline thread_group tiled_partition(const thread_group& parent, unsigned size) {
  const unsigned rank = parent.thread_rank() % size;
  return {size, rank, detail::tile_lanes(detail::rank_in_block() - rank, size)};
}
inline coalesced_group labeled_partition(const coalesced_group& group, int label) {
  return coalesced_group(__match_any_sync(group.lanes(), label));
}
inline coalesced_group binary_partition(const coalesced_group& group, bool side) {
  return labeled_partition(group, side ? 1 : 0);
}

template <class Group>
void sync(const Group& group, Site site = {}) {
  group.sync(site);
}

}  // namespace cooperative_groups::inline simulated
// NOLINTEND(readability-identifier-naming)

// Passes multipole series up the tree. "algorithms/nbody/bodies.hpp" says which nodes hold one.
#pragma once

#include "algorithms/nbody/series.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::nbody {

inline constexpr int no_slot = -1;

/// The sorted bodies from `first` to `last`. If there are several, they are the inner node `node`.
struct Subtree {
  int first;
  int last;
  int node;

  __device__ int size() const { return last - first + 1; }
  __device__ Subtree left_of(int split) const { return {first, split, split}; }
  __device__ Subtree right_of(int split) const { return {split + 1, last, split + 1}; }

  /// Where its series is, given its own split.
  __device__ int slot(int split) const {
    const int sample = split / sample_gap * sample_gap;
    return first <= sample && sample + sample_gap <= last ? split / sample_gap : no_slot;
  }
};

struct BodyTree {
  Span<const Body> sorted;
  Span<const int2> children;
  Span<const Box<2>> boxes;

  __device__ Subtree root() const { return {0, static_cast<int>(children.size), 0}; }

  /// Of an inner node: the last position of its left child.
  __device__ int split_of(const Subtree& subtree) const {
    const int left = children[subtree.node].x;
    return left < children.size ? left : subtree.first;
  }

  __device__ Box<2> box_of(const Subtree& subtree) const {
    if (subtree.size() > 1) return boxes[subtree.node];
    const Body body = sorted[subtree.first];
    return {{body.x, body.y}, {body.x, body.y}};
  }

  /// Goes down to the smallest subtree that holds two different samples.
  __device__ Subtree around_samples(Subtree subtree, int low, int high) const {
    while (true) {
      const int split = split_of(subtree);
      if (split >= low * sample_gap && split < high * sample_gap) return subtree;
      subtree = split < low * sample_gap ? subtree.right_of(split) : subtree.left_of(split);
    }
  }
};

/// The nodes that hold a series form a tree of their own.
struct Holder {
  Disc disc;
  int first;
  int last;
  /// The nearest slot under each child.
  int below[2];
};

struct Multipoles {
  Span<Holder> holders;
  Span<int> parents;
  /// How many of a holder's `below` are not yet summed.
  Span<int> waiting;
  Span<Series> series;
};

__global__ void find_holders(BodyTree tree, Multipoles multipoles) {
  if (thread_index() >= multipoles.holders.size) return;
  const auto slot = static_cast<int>(thread_index());
  const Subtree own = tree.around_samples(tree.root(), slot, slot + 1);
  const auto adopt = [&](int low_sample, int high_sample) {
    if (low_sample == high_sample) return no_slot;
    const int child = tree.split_of(tree.around_samples(own, low_sample, high_sample)) / sample_gap;
    multipoles.parents[child] = slot;
    return child;
  };
  const int first_sample = (own.first + sample_gap - 1) / sample_gap;
  const int last_sample = own.last / sample_gap;
  const int left = adopt(first_sample, slot);
  const int right = adopt(slot + 1, last_sample);
  multipoles.holders[slot] = {disc_around(tree.box_of(own)), own.first, own.last, {left, right}};
  multipoles.waiting[slot] = (left == no_slot ? 0 : 1) + (right == no_slot ? 0 : 1);
  if (last_sample - first_sample == multipoles.holders.size) multipoles.parents[slot] = no_slot;
}

/// From the series below it, and the few bodies that those leave out.
__device__ inline Series sum_of_holder(const Holder& holder, Span<const Body> sorted,
                                       const Multipoles& multipoles) {
  Series sum;
  int next = holder.first;
#pragma unroll 1
  for (int side = 0; side < 2; ++side) {
    const int slot = side == 0 ? holder.below[0] : holder.below[1];
    if (slot == no_slot) continue;
    const Holder child = multipoles.holders[slot];
    for (; next < child.first; ++next) add_body(sum, holder.disc, sorted[next]);
    add_child(sum, holder.disc, multipoles.series[slot], child.disc);
    next = child.last + 1;
  }
  for (; next <= holder.last; ++next) add_body(sum, holder.disc, sorted[next]);
  return sum;
}

/// Threads start at the lowest holders, and the last to arrive at a parent goes on. It sums in a fixed order,
/// so the bits do not depend on which that is.
__global__ void sum_multipoles(Span<const Body> sorted, Multipoles multipoles) {
  if (thread_index() >= multipoles.holders.size) return;
  auto slot = static_cast<int>(thread_index());
  Holder holder = multipoles.holders[slot];
  if (holder.below[0] != no_slot || holder.below[1] != no_slot) return;
  while (true) {
    multipoles.series[slot] = sum_of_holder(holder, sorted, multipoles);
    slot = multipoles.parents[slot];
    if (slot == no_slot) return;
    holder = multipoles.holders[slot];
    __threadfence();
    if (atomicSub(&multipoles.waiting[slot], 1) > 1) return;
    __threadfence();
  }
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::nbody

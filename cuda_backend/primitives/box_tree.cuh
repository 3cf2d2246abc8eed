// Points, sorted by their codes, under a tree of boxes with 32 children each, so that a warp tests a node's
// children at once. Its shape depends only on the number of points, so it needs no links.
#pragma once

#include <algorithm>
#include <climits>

#include "primitives/radix_tree.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Level 0 has a box for each point. Node i's children are 32 i to 32 i + 31 of the level below.
struct BoxLevels {
  static constexpr int most = 7;

  /// The last level has at most 32 nodes, and no parent.
  explicit BoxLevels(Index points) {
    if (points > INT_MAX / 2) throw Unsupported("a tree of boxes holds fewer than 2^30 points");
    for (Index nodes = points; count == 0 || size(count - 1) > warp_size;
         nodes = ceil_div(nodes, warp_size)) {
      starts[count + 1] = starts[count] + static_cast<int>(nodes);
      ++count;
    }
  }

  __host__ __device__ int size(int level) const { return starts[level + 1] - starts[level]; }

  int count = 0;
  /// Where each level starts among all nodes.
  int starts[most + 1]{};
};

/// Kernels take it as a __grid_constant__, or each thread would copy it to index its levels.
template <int dimensions>
struct BoxNodes {
  BoxLevels levels;
  Span<Box<dimensions>> boxes;
  /// The least number, in the unsorted list, of a point in each box.
  Span<unsigned> labels;
};

/// Of the whole warp.
__device__ inline unsigned least_in_warp(unsigned mine) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  return reduce_warp([](unsigned a, unsigned b) { return min(a, b); }, mine);
#else
  return __reduce_min_sync(all_lanes, mine);
#endif
}

/// A warp makes one node of `level` from its children. For level 1 it first puts those in place.
template <int dimensions>
__global__ void box_level(PointList<dimensions> points, const __grid_constant__ BoxNodes<dimensions> nodes,
                          int level) {
  const BoxLevels& levels = nodes.levels;
  const Index parent = thread_index() / warp_size;
  const Index children = levels.size(level - 1);
  if (parent * warp_size >= children) return;
  const Index child = levels.starts[level - 1] + std::min(thread_index(), children - 1);
  const unsigned label = nodes.labels[child];
  Box<dimensions> box = level == 1 ? points.box_of(label) : nodes.boxes[child];
  if (level == 1 && thread_index() < children) nodes.boxes[child] = box;
  if (level == levels.count) return;

  for (int axis = 0; axis < dimensions; ++axis) {
    box.low[axis] = reduce_warp(LeastFloat{}, box.low[axis]);
    box.high[axis] = -reduce_warp(LeastFloat{}, -box.high[axis]);
  }
  const unsigned least_label = least_in_warp(label);
  if (lane_index() != 0) return;
  nodes.boxes[levels.starts[level] + parent] = box;
  nodes.labels[levels.starts[level] + parent] = least_label;
}

template <int dimensions>
class BoxTree {
 public:
  /// For exactly `count` points, which is at least 1.
  BoxTree(Workspace& gpu, Index count)
      : gpu_(gpu),
        levels_(count),
        sorted_codes_(gpu.scratch<unsigned>("sorted codes", {count})),
        boxes_(gpu.scratch<Box<dimensions>>("boxes", {levels_.starts[levels_.count]})),
        labels_(gpu.scratch<unsigned>("least labels", {boxes_.size()})),
        sort_(gpu, count) {}

  /// Any codes give a right tree. It is quick to search if points with close codes are close.
  BoxNodes<dimensions> build(PointList<dimensions> points, Span<const unsigned> codes) const {
    sort_.run(codes, sorted_codes_, labels_.span().subspan(0, codes.size));
    const BoxNodes<dimensions> nodes{levels_, boxes_, labels_};
    for (int level = 1; level < std::max(levels_.count, 2); ++level)
      gpu_.launch<box_level<dimensions>>(thread_per(levels_.size(level - 1)), points, nodes, level);
    return nodes;
  }

 private:
  Workspace& gpu_;
  BoxLevels levels_;
  Buffer<unsigned> sorted_codes_;
  Buffer<Box<dimensions>> boxes_;
  Buffer<unsigned> labels_;
  RadixSort<unsigned, true> sort_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

// Builds the tree of `tree` from its leaves, links and boxes at once, after Apetrei (2014). A thread carries
// a subtree up to the cut between it and its sibling. The first to arrive there stops, and the second goes on
// with both. Nearly all of these meetings lie within one block's leaves, and take place in shared memory.
#pragma once

#include "primitives/morton.cuh"
#include "primitives/radix_sort.cuh"
#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

inline constexpr int leaves_per_block = 512;
inline constexpr int nobody = -1;

struct LeastFloat {
  static constexpr float identity = FLT_MAX;
  __device__ float operator()(float a, float b) const { return fminf(a, b); }
};

template <int dimensions>
__global__ void bound_points(PointList<dimensions> points, Index count, Span<KeyBox<dimensions>> all) {
  Box<dimensions> box = points.box_of(0);
#pragma unroll 4
  for (Index i = thread_index(); i < count; i += thread_count()) box = merged(box, points.box_of(i));
  for (int axis = 0; axis < dimensions; ++axis) {
    box.low[axis] = reduce_block(LeastFloat{}, box.low[axis]);
    __syncthreads();
    box.high[axis] = -reduce_block(LeastFloat{}, -box.high[axis]);
    __syncthreads();
  }
  if (threadIdx.x == 0) all[0].take_in(box);
}

template <int dimensions>
__global__ void encode_points(PointList<dimensions> points, Span<const KeyBox<dimensions>> all,
                              Span<unsigned> codes) {
  const KeyBox<dimensions> bounds = all[0];
#pragma unroll 4
  for (Index i = thread_index(); i < codes.size; i += thread_count())
    codes[i] = morton_code(points.box_of(i), bounds);
}

/// A subtree, as the sorted positions of its leaves.
struct Branch {
  int first;
  int last;
  bool is_left_child;

  /// An inner node has the number of its end that faces its sibling.
  __device__ int near_end() const { return is_left_child ? last : first; }
  __device__ int far_end() const { return is_left_child ? first : last; }
  /// The parent is cut after this position. For the root it is -1.
  __device__ int parents_split() const { return is_left_child ? last : first - 1; }
};

/// A subtree joins the neighbour whose key is more like its own.
__device__ inline Branch branch_of(Span<const unsigned> codes, int first, int last) {
  const auto difference_after = [&](int position) {
    if (position < 0 || position + 1 == codes.size) return ~std::uint64_t{0};
    return std::uint64_t{codes[position] ^ codes[position + 1]} << 32 |
           static_cast<unsigned>(position ^ (position + 1));
  };
  return {first, last, difference_after(last) < difference_after(first - 1)};
}

/// The inner nodes and the cuts from position `start` on: a block's own, or all of them.
template <int dimensions>
struct InnerNodes {
  int start;
  Span<int2> children;
  Span<Box<dimensions>> boxes;
  /// For each cut, the far end of the subtree that came to it last.
  Span<int> arrivals;

  __device__ bool has_cut(int split) const { return split >= start && split - start < arrivals.size; }

  /// Takes a subtree to its parent's cut. Returns the sibling's far end if that came first, or else `nobody`.
  __device__ int arrive(const Branch& branch) const {
    const int split = branch.parents_split();
    return has_cut(split) ? atomicExch(&arrivals[split - start], branch.far_end()) : nobody;
  }

  /// Stores the parent of a subtree and its sibling, and returns it.
  template <class LeafBox>
  __device__ Branch join(const Branch& branch, int siblings_end, Span<const unsigned> codes,
                         const LeafBox& leaf_box) const {
    const auto box_between = [&](int near_end, int far_end) -> Box<dimensions> {
      if (near_end == far_end) return leaf_box(near_end);
      return boxes[near_end - start];
    };
    const int split = branch.parents_split();
    const Branch parent = branch_of(codes, min(branch.first, siblings_end), max(branch.last, siblings_end));
    children[parent.near_end() - start] = children_of(parent.first, split, parent.last, codes.size);
    boxes[parent.near_end() - start] =
        merged(box_between(split, parent.first), box_between(split + 1, parent.last));
    return parent;
  }
};

/// The subtrees whose siblings reach into another block's leaves.
struct OpenBranches {
  Span<int2> ranges;
  Span<unsigned> count;
};

template <int dimensions>
__global__ void __launch_bounds__(leaves_per_block)
    climb_in_blocks(PointList<dimensions> points, Span<const unsigned> order, Span<const unsigned> codes,
                    InnerNodes<dimensions> all, OpenBranches open) {
  __shared__ Box<dimensions> leaves[leaves_per_block];
  __shared__ Box<dimensions> boxes[leaves_per_block];
  __shared__ int2 children[leaves_per_block];
  __shared__ int arrivals[leaves_per_block];
  const auto start = static_cast<int>(blockIdx.x * leaves_per_block);
  const auto count = static_cast<int>(llmin(leaves_per_block, codes.size - start));
  const InnerNodes<dimensions> own{start, {children, count}, {boxes, count}, {arrivals, count - 1}};
  const int position = start + static_cast<int>(threadIdx.x);
  const bool has_leaf = position < codes.size;

  if (has_leaf) leaves[threadIdx.x] = points.box_of(order[position]);
  children[threadIdx.x] = make_int2(nobody, nobody);
  arrivals[threadIdx.x] = nobody;

  Branch branch = has_leaf ? branch_of(codes, position, position) : Branch{};
  // The barrier lets each level see the boxes of those below it.
  for (bool is_climbing = has_leaf; __syncthreads_or(is_climbing);) {
    const int siblings_end = is_climbing ? own.arrive(branch) : nobody;
    is_climbing = siblings_end != nobody;
    if (is_climbing)
      branch = own.join(branch, siblings_end, codes, [&](int leaf) { return leaves[leaf - start]; });
  }
  if (!has_leaf) return;

  const int split = branch.parents_split();
  if (!own.has_cut(split) || arrivals[split - start] == branch.far_end())
    open.ranges[atomicAdd(&open.count[0], 1U)] = make_int2(branch.first, branch.last);
  if (all.has_cut(position)) all.arrivals[position] = nobody;
  if (children[threadIdx.x].x == nobody) return;
  all.children[position] = children[threadIdx.x];
  all.boxes[position] = boxes[threadIdx.x];
}

template <int dimensions>
__global__ void climb_across_blocks(PointList<dimensions> points, Span<const unsigned> order,
                                    Span<const unsigned> codes, InnerNodes<dimensions> all,
                                    OpenBranches open) {
  for (Index i = thread_index(); i < open.count[0]; i += thread_count()) {
    const int2 range = open.ranges[i];
    Branch branch = branch_of(codes, range.x, range.y);
    for (int siblings_end = all.arrive(branch); siblings_end != nobody; siblings_end = all.arrive(branch)) {
      __threadfence();  // The sibling's box was stored before it arrived,
      branch = all.join(branch, siblings_end, codes, [&](int leaf) { return points.box_of(order[leaf]); });
      __threadfence();  // and so must the parent's be.
    }
  }
}

/// `Sorter` is as RadixSort.
template <int dimensions, class Sorter = RadixSort<unsigned, true>>
class RadixTreeBuilder {
 public:
  RadixTreeBuilder(Workspace& gpu, Index points)
      : gpu_(gpu),
        bounds_(gpu.scratch<KeyBox<dimensions>>("bounds", {1})),
        unsorted_codes_(gpu.scratch<unsigned>("unsorted codes", {points})),
        sorter_(gpu, points),
        arrivals_(gpu.scratch<int>("arrivals", {points - 1})),
        open_ranges_(gpu.scratch<int2>("open branches", {points})),
        open_count_(gpu.scratch<unsigned>("open branch count", {1})) {}

  void build(PointList<dimensions> points, const TreeBuffers<dimensions>& tree) {
    const Index count = unsorted_codes_.size();
    const Launch striding{.blocks = std::min(ceil_div(count, 1024), Index{8} * gpu_.multiprocessors()),
                          .threads = 256};
    gpu_.fill_bytes(bounds_.span(), 0xff);
    gpu_.fill_bytes(open_count_.span());
    gpu_.launch<bound_points<dimensions>>(striding, points, count, bounds_);
    gpu_.launch<encode_points<dimensions>>(striding, points, bounds_, unsorted_codes_);
    sorter_.run(unsorted_codes_, tree.codes, tree.order);

    const InnerNodes<dimensions> nodes{0, tree.children(), tree.boxes(), arrivals_};
    const OpenBranches open{open_ranges_, open_count_};
    gpu_.launch<climb_in_blocks<dimensions>>(
        {.blocks = ceil_div(count, leaves_per_block), .threads = leaves_per_block}, points, tree.order,
        tree.codes, nodes, open);
    gpu_.launch<climb_across_blocks<dimensions>>(striding, points, tree.order, tree.codes, nodes, open);
  }

 private:
  Workspace& gpu_;
  Buffer<KeyBox<dimensions>> bounds_;
  Buffer<unsigned> unsorted_codes_;
  Sorter sorter_;
  Buffer<int> arrivals_;
  Buffer<int2> open_ranges_;
  Buffer<unsigned> open_count_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

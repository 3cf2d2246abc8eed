// The one order of running sums (Brent and Kung's): the first k values fall into blocks by k's binary digits,
// each block is added up in pairs, and the blocks are added largest first.
//
// So a scan may be cut into parts of any power of two, again and again. Totals go up the tree, and each part
// gets its Ends back. The operation must commute.
#pragma once

#include "primitives/four.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// The running sums at the two ends of a part. Rounding makes `after` differ from `before` plus the total.
template <class Partial>
struct Ends {
  Partial before;
  Partial after;
};

/// Of a whole list.
template <class Op, class Partial>
__device__ Ends<Partial> outer_ends(const Op& op, Partial total) {
  return {op.identity, op(op.identity, total)};
}

/// The tree over `count` parts, in one thread's registers.
template <class Op, int count>
class ThreadTree {
 public:
  using Partial = typename Op::Partial;
  static_assert((count & (count - 1)) == 0);

  template <class TotalOf>
  __device__ ThreadTree(const Op& op, const TotalOf& total_of_part) : op_(op) {
#pragma unroll
    for (int k = 1; k <= count; ++k) {
      Partial block = total_of_part(k - 1);
#pragma unroll
      for (int half = 1; half < count; half *= 2) {
        if (k % (2 * half) == 0) block = op(blocks_[k - half - 1], block);
      }
      blocks_[k - 1] = block;
    }
  }

  __device__ Partial total() const { return blocks_[count - 1]; }

  /// Calls `visit(part, its_ends)` for each part in turn.
  template <class Visit>
  __device__ void hand_down(Ends<Partial> whole, const Visit& visit) const {
    Partial sums[count + 1];
    sums[0] = whole.before;
#pragma unroll
    for (int k = 1; k <= count; ++k) {
      sums[k] = k == count ? whole.after : op_(sums[k & (k - 1)], blocks_[k - 1]);
      visit(k - 1, Ends<Partial>{sums[k - 1], sums[k]});
    }
  }

 private:
  Op op_;
  /// The total of the largest block that ends with each part.
  Partial blocks_[count];
};

/// The tree over one part from each of `lanes` neighbouring lanes. All lanes of the warp call each function.
template <class Op, int lanes = warp_size>
class WarpTree {
 public:
  using Partial = typename Op::Partial;

  __device__ WarpTree(const Op& op, Partial mine) : op_(op), total_(mine) {
#pragma unroll
    for (int level = 0; 1 << level < lanes; ++level) {
      siblings_[level] = __shfl_xor_sync(all_lanes, total_, 1 << level);
      total_ = op(total_, siblings_[level]);
    }
  }

  __device__ Partial total() const { return total_; }

  __device__ Ends<Partial> own_ends(Ends<Partial> whole) const {
    Partial before = whole.before;
#pragma unroll
    for (int level = most_levels - 1; level >= 0; --level) {
      if (1 << level < lanes && (lane_index() >> level) % 2 == 1) before = op_(before, siblings_[level]);
    }
    const Partial before_next = __shfl_down_sync(all_lanes, before, 1);
    return {before, lane_index() % lanes == lanes - 1 ? whole.after : before_next};
  }

 private:
  static constexpr int most_levels = 5;

  Op op_;
  Partial total_;
  Partial siblings_[most_levels] = {};
};

template <class Op>
__device__ ThreadTree<Op, 4> tree_of_four(const Op& op, Four<typename Op::Value> four) {
  return {op, [&](int i) { return op.lift(four.at[i]); }};
}

template <class Op, class Value, class Partial>
__device__ Four<Value> scan_four(const Op& op, Four<Value> four, Ends<Partial> ends, bool exclusive = false) {
  tree_of_four(op, four).hand_down(
      ends, [&](int i, Ends<Partial> own) { four.at[i] = op.lower(exclusive ? own.before : own.after); });
  return four;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

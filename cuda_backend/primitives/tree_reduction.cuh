// A whole reduction on device memory, in the contract's order. Other algorithms can use it as it is.
#pragma once

#include <algorithm>
#include <vector>

#include "primitives/four.cuh"
#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Each warp loads rows of 128 neighbouring values, 16 bytes a lane, and has all its loads in flight at once.
/// Lanes, rows and warps then combine in that order, which is the contract's tree.
struct WideTiles {
  static constexpr int threads = 512;
  static constexpr int rows = 8;
  static constexpr int row_size = 4 * warp_size;
  static constexpr Index tile = Index{4} * rows * threads;

  template <class Op, class Source>
  static void launch(Workspace& gpu, Op op, Span<const Source> from, Span<typename Op::Partial> to);
};

template <class Op, class Source>
__global__ void __launch_bounds__(WideTiles::threads)
    reduce_wide_tiles(Op op, Span<const Source> from, Span<typename Op::Partial> to) {
  constexpr int rows = WideTiles::rows;
  const Index first =
      blockIdx.x * WideTiles::tile + warp_index() * rows * WideTiles::row_size + lane_index() * 4;

  typename Op::Partial partials[rows];
  if ((blockIdx.x + 1) * WideTiles::tile <= from.size) {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const Index i = first + row * WideTiles::row_size;
      const Four<Source> four = from.template as<Four<Source>>()[i / 4];
      partials[row] = op(op(lifted(op, four.at[0], i), lifted(op, four.at[1], i + 1)),
                         op(lifted(op, four.at[2], i + 2), lifted(op, four.at[3], i + 3)));
    }
  } else {
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const Index i = first + row * WideTiles::row_size;
      partials[row] =
          op(op(leaf(op, from, i), leaf(op, from, i + 1)), op(leaf(op, from, i + 2), leaf(op, from, i + 3)));
    }
  }

#pragma unroll
  for (auto& partial : partials) partial = reduce_warp(op, partial);
#pragma unroll
  for (int distance = 1; distance < rows; distance *= 2) {
#pragma unroll
    for (int row = 0; row < rows; row += 2 * distance)
      partials[row] = op(partials[row], partials[row + distance]);
  }
  const auto total = reduce_across_warps(op, partials[0]);
  if (threadIdx.x == 0) to[blockIdx.x] = total;
}

template <class Op, class Source>
void WideTiles::launch(Workspace& gpu, Op op, Span<const Source> from, Span<typename Op::Partial> to) {
  gpu.launch<reduce_wide_tiles<Op, Source>>({.blocks = to.size, .threads = threads}, op, from, to);
}

/// Launches `Pass`, which turns every `Pass::tile` values into one, until one is left.
template <class Op, class Pass = WideTiles>
class TreeReduction {
 public:
  using Partial = typename Op::Partial;

  TreeReduction(Workspace& gpu, Index count, Op op = {}) : gpu_(gpu), op_(op) {
    do {
      count = std::max<Index>(ceil_div(count, Pass::tile), 1);
      levels_.push_back(count == 1 ? gpu.output<Partial>("value", {1})
                                   : gpu.scratch<Partial>("partials", {count}));
    } while (count > 1);
  }

  /// `values` must start on a 16-byte border. Returns the one result, which stays on the device.
  Span<const Partial> run(Span<const typename Op::Value> values) {
    Pass::launch(gpu_, op_, values, levels_.front().span());
    for (std::size_t level = 1; level < levels_.size(); ++level) {
      Pass::launch(gpu_, op_, Span<const Partial>(levels_[level - 1].span()), levels_[level].span());
    }
    return levels_.back();
  }

  Scalar download() const { return op_.unpack(levels_.back().download()[0]); }

 private:
  Workspace& gpu_;
  Op op_;
  std::vector<Buffer<Partial>> levels_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

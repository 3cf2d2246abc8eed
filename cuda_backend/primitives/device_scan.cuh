// A whole scan on device memory, in one pass. Other algorithms can use it as it is.
#pragma once

#include "primitives/block_scan.cuh"
#include "primitives/look_back.cuh"
#include "primitives/stretch.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// Powers of two, as the order of sum_tree.cuh needs.
struct ScanTiles {
  static constexpr int threads = 128;
  static constexpr int fours_per_thread = 16;
  static constexpr Index size = Index{4} * fours_per_thread * threads;
};

/// Takes each warp's total, and gives it its ends in the whole list. The whole block calls it, once.
template <int warps, class Op, class Partial>
__device__ Ends<Partial> ends_of_warp(const Op& op, const TileTree& tree, unsigned tile, Partial total) {
  __shared__ Partial totals[warps];
  __shared__ Ends<Partial> ends[warps];
  if (lane_index() == 0) totals[warp_index()] = total;
  __syncthreads();
  if (warp_index() == 0) {
    const WarpTree<Op, warps> of_warps(op, totals[lane_index() % warps]);
    const Ends<Partial> found = of_warps.own_ends(tree.ends_of_tile(op, tile, of_warps.total()));
    if (lane_index() < warps) ends[lane_index()] = found;
  }
  __syncthreads();
  return ends[warp_index()];
}

/// Each thread owns a run of neighbouring values. It adds them up, learns the run's ends from its block and
/// from the earlier tiles, and then goes through them again.
template <class Op, class Tiles>
__global__ void __launch_bounds__(Tiles::threads)
    scan_tiles(Op op, Span<const typename Op::Value> from, Span<typename Op::Value> to, bool exclusive,
               TileTree tree) {
  constexpr int warps = Tiles::threads / warp_size;
  __shared__ Stretch<typename Op::Value, Tiles::fours_per_thread> stretches[warps];

  const unsigned tile = tree.take_tile();
  auto& stretch = stretches[warp_index()];
  const Index first = tile * Tiles::size + warp_index() * stretch.size;
  stretch.prefetch_ahead(from, first);
  stretch.load(from, first);

  const ThreadTree<Op, Tiles::fours_per_thread> run(
      op, [&](int i) { return tree_of_four(op, stretch.own_four(i)).total(); });
  const WarpTree<Op> runs(op, run.total());
  run.hand_down(runs.own_ends(ends_of_warp<warps>(op, tree, tile, runs.total())),
                [&](int i, Ends<typename Op::Partial> ends) {
                  stretch.own_four(i) = scan_four(op, stretch.own_four(i), ends, exclusive);
                });
  stretch.store(to, first);
}

/// Such as DeviceScan<Add<std::uint32_t>>. Float sums have the bits of scan's reference.
template <class Op, class Tiles = ScanTiles>
class DeviceScan {
 public:
  using Value = typename Op::Value;

  /// For lists of up to `count` values.
  DeviceScan(Workspace& gpu, Index count, Op op = {})
      : gpu_(gpu), op_(op), look_back_(gpu, ceil_div(count, Tiles::size)) {}

  // Both lists must start on a 16-byte border. They may be the same list.
  void inclusive(Span<const Value> from, Span<Value> to) const { run(from, to, false); }
  void exclusive(Span<const Value> from, Span<Value> to) const { run(from, to, true); }

  void run(Span<const Value> from, Span<Value> to, bool is_exclusive) const {
    gpu_.launch<scan_tiles<Op, Tiles>>(
        {.blocks = ceil_div(from.size, Tiles::size), .threads = Tiles::threads}, op_, from,
        to.subspan(0, from.size), is_exclusive, look_back_.fresh_tree());
  }

 private:
  Workspace& gpu_;
  Op op_;
  LookBack look_back_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

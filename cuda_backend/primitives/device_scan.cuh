// A whole scan on device memory, in one pass. Other algorithms can use it as it is.
#pragma once

#include "primitives/block_scan.cuh"
#include "primitives/look_back.cuh"
#include "primitives/stretch.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

struct ScanTiles {
  static constexpr int threads = 128;
  /// Odd, so that the lanes' runs start in different banks of shared memory.
  static constexpr int fours_per_thread = 21;
  static constexpr Index size = Index{4} * fours_per_thread * threads;
};

/// Each thread owns a run of neighbouring values. It adds them up, learns what lies before them from its
/// block and from the earlier tiles, and then goes through them again.
template <class Op, class Tiles>
__global__ void __launch_bounds__(Tiles::threads)
    scan_tiles(Op op, Span<const typename Op::Value> from, Span<typename Op::Value> to, bool exclusive,
               TileTree tree) {
  using Value = typename Op::Value;
  using Partial = typename Op::Partial;
  constexpr int fours = Tiles::fours_per_thread;
  __shared__ Stretch<Value, fours> stretches[Tiles::threads / warp_size];

  const unsigned tile = tree.take_tile();
  auto& stretch = stretches[warp_index()];
  const Index first = tile * Tiles::size + warp_index() * stretch.size;
  stretch.prefetch_ahead(from, first);
  stretch.load(from, first);
  Four<Value>* const run = &stretch.fours[lane_index() * fours];

  Partial of_run = op.identity;
#pragma unroll
  for (int i = 0; i < fours; ++i) {
    const Four<Value> four = run[i];
    of_run = op(of_run, op(op(op.lift(four.at[0]), op.lift(four.at[1])),
                           op(op.lift(four.at[2]), op.lift(four.at[3]))));
  }
  const Scanned<Partial> runs = exclusive_scan_block<Tiles::threads>(op, of_run);
  const Partial before_run = op(tree.before_tile(op, tile, runs.total), runs.before);

  // The run is summed apart from what lies before it, which may be large enough to swallow single values.
  Partial so_far = op.identity;
#pragma unroll
  for (int i = 0; i < fours; ++i) {
    Four<Value> four = run[i];
#pragma unroll
    for (Value& value : four.at) {
      const Partial with_value = op(so_far, op.lift(value));
      value = op.lower(op(before_run, exclusive ? so_far : with_value));
      so_far = with_value;
    }
    run[i] = four;
  }
  stretch.store(to, first);
}

/// Such as DeviceScan<Add<std::uint32_t>>. Float sums have the same bits in every run.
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

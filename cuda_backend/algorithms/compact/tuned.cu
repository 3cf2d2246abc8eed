// Compaction in one pass: the scan of the counts happens between a tile's load and its store.
#include <algorithm>

#include "algorithms/compact/job.cuh"
#include "primitives/block_scan.cuh"
#include "primitives/look_back.cuh"
#include "primitives/stretch.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::compact {

struct CompactTiles {
  static constexpr int threads = 256;
  static constexpr int fours_per_thread = 9;
  static constexpr Index size = Index{4} * fours_per_thread * threads;
};

/// Moves the kept ones of a stretch's first `length` values to its front, and counts them. A value only moves
/// backwards, to a place that has been read.
template <bool is_whole, class T, int fours>
__device__ int pack(Stretch<T, fours>& stretch, KeyFilter keeps, int length) {
  const unsigned earlier_lanes = (1U << lane_index()) - 1;
  int count = 0;
#pragma unroll(is_whole ? fours : 1)
  for (int batch = 0; batch < fours; ++batch) {
    const auto index_in = [&](int row) { return (4 * batch + row) * warp_size + lane_index(); };
    T values[4];
#pragma unroll
    for (int row = 0; row < 4; ++row) values[row] = stretch[index_in(row)];
    __syncwarp();
#pragma unroll
    for (int row = 0; row < 4; ++row) {
      const bool is_kept = keeps(values[row]) && (is_whole || index_in(row) < length);
      const unsigned keepers = __ballot_sync(all_lanes, is_kept);
      if (is_kept) stretch[count + __popc(keepers & earlier_lanes)] = values[row];
      count += __popc(keepers);
    }
  }
  return count;
}

/// Writes the kept values from `to[start]` on, where `start` holds one number or none. `count` gets theirs.
template <class T, class Tiles>
__global__ void __launch_bounds__(Tiles::threads)
    compact_tiles(Span<const T> from, KeyFilter keeps, Span<T> to, Span<const std::uint32_t> start,
                  Span<std::uint32_t> count, TileTree tree) {
  __shared__ Stretch<T, Tiles::fours_per_thread> stretches[Tiles::threads / warp_size];
  constexpr Add<std::uint32_t> add;

  const unsigned tile = tree.take_tile();
  auto& stretch = stretches[warp_index()];
  const Index first = tile * Tiles::size + warp_index() * stretch.size;
  stretch.load(from, first);
  const int kept = first + stretch.size <= from.size
                       ? pack<true>(stretch, keeps, stretch.size)
                       : pack<false>(stretch, keeps, static_cast<int>(from.size - first));

  const auto warps = exclusive_scan_across_warps<Tiles::threads>(add, static_cast<std::uint32_t>(kept));
  const std::uint32_t before_tile = tree.before_tile(add, tile, warps.total);
  if (count.size > 0 && tile == gridDim.x - 1 && threadIdx.x == 0) count[0] = before_tile + warps.total;

  // The lanes start early, so that each of the warp's stores fills one cache line and does not straddle two.
  const std::uint32_t place = (start.size > 0 ? start[0] : 0) + before_tile + warps.before;
  const Span<T> target = to.subspan(place, kept);
#pragma unroll 4
  for (int i = lane_index() - static_cast<int>(place % warp_size); i < kept; i += warp_size) {
    if (i >= 0) target[i] = stretch[i];
  }
}

template <class T, class Tiles = CompactTiles>
class SinglePassCompaction {
 public:
  SinglePassCompaction(Workspace& gpu, Index size)
      : gpu_(gpu), tiles_(std::max<Index>(ceil_div(size, Tiles::size), 1)), look_back_(gpu, tiles_) {}

  /// The rest cannot be placed until the kept ones are counted, so a split takes a second pass.
  void run(Span<const T> from, KeyFilter keeps, bool split, Span<T> to, Span<std::uint32_t> count) const {
    const Launch launch{.blocks = tiles_, .threads = Tiles::threads};
    const Span<std::uint32_t> none;
    gpu_.launch<compact_tiles<T, Tiles>>(launch, from, keeps, to, none, count, look_back_.fresh_tree());
    if (!split) return;
    gpu_.launch<compact_tiles<T, Tiles>>(launch, from, keeps.opposite(), to, count, none,
                                         look_back_.fresh_tree());
  }

 private:
  Workspace& gpu_;
  Index tiles_;
  LookBack look_back_;
};

Variant tuned() {
  return variant.prepared_by<Compact>(
      {"tuned", "one pass: warps pack by ballot, and tiles look back for their place"},
      prepare_compact<SinglePassCompaction>);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::compact

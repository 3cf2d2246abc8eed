// What follows tensor_filter.cuh in a step: the near ties in the contract's arithmetic, and then the totals.
#pragma once

#include "algorithms/kmeans/tensor_filter.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {

inline constexpr int recheck_threads = 128;
/// On each multiprocessor.
inline constexpr int recheck_blocks = 6;
inline constexpr int ties_at_once = 32;
inline constexpr int transfer_threads = 256;

/// A block gathers some near ties in shared memory. Each thread tries four of them against its share of the
/// centres, so the few ties of a step still fill the GPU.
__global__ void __launch_bounds__(recheck_threads)
    label_near_ties(Clusters all, Span<const float> half_norms, NewLabels found) {
  constexpr int quads = ties_at_once / 4;
  __shared__ Four<float> coordinates[most_chunks * chunk_columns][quads];
  // A distance above a centre's number, so that the least is the nearest, and of several the first.
  __shared__ unsigned long long nearest_keys[ties_at_once];
  const auto thread = static_cast<int>(threadIdx.x);
  const auto centres =
      all.centres.subspan(all.centre_at(blockIdx.y, 0, 0), all.centre_at(1, 0, 0)).as<Four<float>>();
  const Index count = found.tie_counts[blockIdx.y];

  for (Index first = Index{blockIdx.x} * ties_at_once; first < count; first += gridDim.x * ties_at_once) {
    const int tie = thread % ties_at_once;
    const Index point = found.near_ties[all.label_at(blockIdx.y, std::min(first + tie, count - 1))];
#pragma unroll 8
    for (int column = thread / ties_at_once; column < all.columns; column += recheck_threads / ties_at_once)
      coordinates[column][tie / 4].at[tie % 4] = all.coordinate(point, column);
    if (thread < ties_at_once) nearest_keys[tie] = ~0ULL;
    __syncthreads();

    Nearest nearest[4];
    for (int four = thread / quads; 4 * four < all.k; four += recheck_threads / quads) {
      Scores<true> scores;
      scores.start(half_norms.as<Four<float>>()[blockIdx.y * (all.centre_stride >> 2) + four]);
      Index at_centre = four;
#pragma unroll 8
      for (int column = 0; column < all.columns; ++column, at_centre += all.centre_stride >> 2)
        scores.add_column(coordinates[column][thread % quads], centres[at_centre]);
      scores.compare_with(nearest, 4 * four);
    }
#pragma unroll
    for (int p = 0; p < 4; ++p) {
      const unsigned long long distance = __float_as_uint(nearest[p].best);
      atomicMin(&nearest_keys[thread % quads * 4 + p], distance << 32 | nearest[p].centre);
    }
    __syncthreads();
    if (thread < ties_at_once && first + tie < count)
      found.labels[all.label_at(blockIdx.y, point)] = static_cast<std::int32_t>(nearest_keys[tie]);
  }
}

/// A thread for each point. A warp turns its points around in shared memory, so that its atomics go along one
/// cluster's totals.
__global__ void __launch_bounds__(transfer_threads)
    transfer_moved(Clusters all, NewLabels found, Span<std::int64_t> all_totals, int step) {
  __shared__ float tiles[transfer_threads / warp_size][warp_size][warp_size + 1];
  // Other blocks may already be raising it to `step`, which changes nothing here.
  if (peek(all.last_moves[blockIdx.y]) < step - 1) return;
  const Index point = thread_index();
  const int before = point < all.points ? all.label(point) : 0;
  const int now = point < all.points ? found.labels[all.label_at(blockIdx.y, point)] : 0;
  const unsigned moved = __ballot_sync(all_lanes, now != before ? 1 : 0);
  if (moved == 0) return;

  const auto totals = all_totals.subspan(blockIdx.y * totals_per_slot(all), totals_per_slot(all));
  const auto move = [&](int from, int to, int column, std::int64_t value) {
    const Index width = all.columns + 1;
    if (from >= 0) add_whole(totals[from * width + column], -value);
    add_whole(totals[to * width + column], value);
  };
  if (lane_index() == 0 && peek(all.last_moves[blockIdx.y]) < step)
    atomicMax(&all.last_moves[blockIdx.y], step);
  if (now != before) {
    all.label(point) = now;
    move(before, now, all.columns, 1);
  }

  auto& tile = tiles[warp_index()];
  for (int first = 0; first < all.columns; first += warp_size) {
    if (now != before) {
#pragma unroll
      for (int i = 0; i < warp_size; ++i)
        tile[lane_index()][i] = all.coordinate(point, min(first + i, all.columns - 1));
    }
    __syncwarp();
    const int column = first + lane_index();
    const float scale = column < all.columns ? all.fixed_scales[column] : 0;
    for (unsigned left = moved; left != 0; left &= left - 1) {
      const int lane = __ffs(left) - 1;
      const int from = __shfl_sync(all_lanes, before, lane);
      const int to = __shfl_sync(all_lanes, now, lane);
      if (column < all.columns) move(from, to, column, __float2ll_rn(tile[lane][lane_index()] * scale));
    }
    __syncwarp();
  }
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans

// The filter of filter.cuh on tensor cores, for many columns and centres. It leaves near ties on a list for
// recheck.cuh; docs/algorithms/kmeans.md derives the margin.
#pragma once

#include <cuda_pipeline.h>

#include "algorithms/kmeans/half_precision.cuh"
#include "primitives/tensor_cores.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {

inline constexpr int tensor_threads = 128;
/// On each multiprocessor. With more, a thread's registers could not hold its points.
inline constexpr int tensor_blocks = 3;
inline constexpr int centres_per_group = 8;
/// So many are in shared memory, while as many more arrive.
inline constexpr int groups_per_stage = 8;
/// For the centres that only fill a stage. It is finite, so nothing rests on how tensor cores add infinities.
inline constexpr float beyond_any_score = 0x1p100F;

/// All errors but the rounding to halves, as a share of |point|^2 + |centre|^2.
__device__ inline float tensor_error_share(int columns) {
  return static_cast<float>(8 * chunk_columns * chunks_of(columns) + 32) * 0x1p-24F;
}

struct alignas(16) CentreSize {
  /// Lowered by its share of the error.
  float half_norm;
  Lengths lengths;
  float padding;
};

/// Eight centres, in the order in which a warp's lanes load them.
struct CentreGroup {
  EightHalves chunks[most_chunks][warp_size];
  CentreSize sizes[centres_per_group];
};

/// The labels of one step, before the totals know of them. Each slot has its part of each list.
struct NewLabels {
  Span<std::int32_t> labels;
  Span<std::uint32_t> near_ties;
  Span<std::uint32_t> tie_counts;
};

/// A warp for each group.
__global__ void round_centres(Clusters all, Span<CentreGroup> groups, NewLabels found) {
  if (thread_index() == 0) found.tie_counts[blockIdx.y] = 0;
  CentreGroup& group = groups[(blockIdx.y * thread_count() + thread_index()) / warp_size];
  const Index centre = thread_index() / 4;
  const auto at = [&](int column) {
    return centre < all.k && column < all.columns ? all.centre(centre, column) : 0;
  };
  Rounding rounding;
  for (int chunk = 0; chunk < most_chunks; ++chunk) {
    EightHalves halves;
#pragma unroll
    for (int i = 0; i < 4; ++i)
      halves.at[i] = rounding.pair_of(at(first_column(chunk) + 2 * i), at(first_column(chunk) + 2 * i + 1));
    group.chunks[chunk][lane_index()] = halves;
  }
  const float half_norm = rounding.squared_length() * (1 - tensor_error_share(all.columns)) / 2;
  const CentreSize size{centre < all.k ? half_norm : beyond_any_score, rounding.lengths(), 0};
  if (lane_index() % 4 == 0) group.sizes[lane_index() / 4] = size;
}

/// A warp's 32 points, negated, in registers. Four lanes share four points, and each ranks a quarter of the
/// centres for them.
class WarpPoints {
 public:
  __device__ WarpPoints(const Clusters& all, Index quad) : chunks_(chunks_of(all.columns)) {
    const auto at = [&](int column) {
      const bool exists = column < all.columns && 4 * quad < all.points;
      return exists ? all.coordinates.as<Four<float>>()[column * (all.point_stride >> 2) + quad]
                    : Four<float>{};
    };
    Rounding roundings[4];
#pragma unroll
    for (int pair = 0; pair < 4 * most_chunks; ++pair) {
      const int column = first_column(pair / 4) + pair % 4 * 2;
      const Four<float> first = at(column);
      const Four<float> second = at(column + 1);
#pragma unroll
      for (int p = 0; p < 4; ++p) pairs_[p][pair] = roundings[p].pair_of(-first.at[p], -second.at[p]);
    }
#pragma unroll
    for (int p = 0; p < 4; ++p) lengths_[p] = roundings[p].lengths();
  }

  /// Each score starts so low that rounding to halves cannot have raised it above the true one.
  __device__ void meet(const CentreGroup& group, int first_centre) {
    const int own = lane_index() % 4 * 2;
    const CentreSize sizes[2] = {group.sizes[own], group.sizes[own + 1]};
    float scores[2][4];
#pragma unroll
    for (int i = 0; i < 8; ++i)
      scores[i / 4][i % 4] = sizes[i % 2].half_norm - lengths_[i / 2].product_error(sizes[i % 2].lengths);

#pragma unroll
    for (int chunk = 0; chunk < most_chunks; ++chunk) {
      if (chunk >= chunks_) continue;
      const EightHalves centres = group.chunks[chunk][lane_index()];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const int word = i / 2 * 2;
        const int pair = 4 * chunk + word;
        const int p = i % 2 * 2;
        multiply_add_halves(
            scores[i % 2],
            {pairs_[p][pair], pairs_[p + 1][pair], pairs_[p][pair + 1], pairs_[p + 1][pair + 1]},
            {centres.at[word], centres.at[word + 1]});
      }
    }
#pragma unroll
    for (int i = 0; i < 8; ++i) nearest_[i / 2].consider(scores[i / 4][i % 4], first_centre + own + i % 2);
  }

  struct Ranking {
    Nearest nearest;
    Lengths lengths;
  };

  /// Joins the quarters. Lane i gets the warp's point i.
  __device__ Ranking own_ranking() const {
    Ranking own{};
#pragma unroll
    for (int p = 0; p < 4; ++p) {
      Nearest joined = nearest_[p];
#pragma unroll
      for (int distance = 1; distance < 4; distance *= 2) {
        joined.second = fminf(joined.second, __shfl_xor_sync(all_lanes, joined.second, distance));
        const int centre = __shfl_xor_sync(all_lanes, joined.centre, distance);
        joined.consider(__shfl_xor_sync(all_lanes, joined.best, distance), centre);
      }
      const Ranking ranking{joined, lengths_[p]};
      if (p == lane_index() % 4) own = ranking;
    }
    return own;
  }

 private:
  int chunks_;
  unsigned pairs_[4][4 * most_chunks];
  Lengths lengths_[4];
  Nearest nearest_[4];
};

/// A thread for each point.
__global__ void __launch_bounds__(tensor_threads, tensor_blocks)
    label_on_tensor_cores(Clusters all, Span<const CentreGroup> all_groups, NewLabels found, int step) {
  __shared__ CentreGroup stages[2][groups_per_stage];
  if (all.last_moves[blockIdx.y] < step - 1) return;
  const auto group_count = static_cast<int>(all_groups.size / gridDim.y);
  const auto groups = all_groups.subspan(Index{blockIdx.y} * group_count, group_count);
  const auto start_copy = [&](int stage) {
    if (stage * groups_per_stage >= group_count) return;
    const auto from = groups.subspan(stage * groups_per_stage, groups_per_stage).as<EightHalves>();
    auto* const to = reinterpret_cast<EightHalves*>(stages[stage % 2]);
    for (int i = threadIdx.x; i < from.size; i += tensor_threads)
      __pipeline_memcpy_async(&to[i], &from[i], sizeof(EightHalves));
    __pipeline_commit();
  };

  start_copy(0);
  const Index point = thread_index();
  WarpPoints points(all, point / 4);
  for (int stage = 0; stage * groups_per_stage < group_count; ++stage) {
    __pipeline_wait_prior(0);
    __syncthreads();
    start_copy(stage + 1);
#pragma unroll 1
    for (int i = 0; i < groups_per_stage; ++i)
      points.meet(stages[stage % 2][i], (stage * groups_per_stage + i) * centres_per_group);
  }

  const auto [nearest, lengths] = points.own_ranking();
  if (point >= all.points) return;
  const Lengths of_centre =
      groups[nearest.centre / centres_per_group].sizes[nearest.centre % centres_per_group].lengths;
  const float margin =
      2 * lengths.product_error(of_centre) +
      tensor_error_share(all.columns) * (lengths.whole * lengths.whole + of_centre.whole * of_centre.whole);
  if (nearest.second - nearest.best > margin) {
    found.labels[all.label_at(blockIdx.y, point)] = nearest.centre;
  } else {
    const unsigned place = atomicAdd(&found.tie_counts[blockIdx.y], 1U);
    found.near_ties[all.label_at(blockIdx.y, place)] = static_cast<std::uint32_t>(point);
  }
}

/// Whether this GPU runs code that was compiled for sm_80 or later.
inline bool has_tensor_cores() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, label_on_tensor_cores), "cudaFuncGetAttributes");
  return attributes.ptxVersion >= 80;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans

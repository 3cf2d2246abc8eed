// Assignment by dot products, which take a third of the contract's arithmetic. Near ties are done again the
// contract's way, so every label is the same; docs/algorithms/kmeans.md derives the margin.
#pragma once

#include <limits>

#include "algorithms/kmeans/clusters.cuh"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {

inline constexpr int filter_threads = 128;
/// On each multiprocessor.
inline constexpr int filter_blocks = 3;
inline constexpr int centres_per_tile = ClusterLayout::centre_padding;
inline constexpr float unreachable = std::numeric_limits<float>::infinity();

/// All rounding errors together, as a share of |point|^2 + |centre|^2.
__device__ inline float error_share(int columns) { return static_cast<float>(6 * columns + 16) * 0x1p-24F; }

/// For each centre, its columns' fixed-point sums and then its size.
__host__ __device__ inline Index totals_per_slot(const ClusterLayout& layout) {
  return Index{layout.k} * (layout.columns + 1);
}

struct Nearest {
  float best = unreachable;
  float second = unreachable;
  int centre = 0;

  __device__ void consider(float score, int candidate) {
    second = fminf(second, fmaxf(best, score));
    if (score < best) centre = candidate;
    best = fminf(best, score);
  }
};

/// The scores of four centres, each for four points. A score is the contract's squared distance if `exact`,
/// and otherwise |centre|^2 / 2 - point . centre, which ranks centres alike.
template <bool exact>
struct Scores {
  float of[4][4];

  __device__ void start(const Four<float> half_norms) {
#pragma unroll
    for (int pair = 0; pair < 16; ++pair) {
      const float half_norm = half_norms.at[pair / 4];
      of[pair / 4][pair % 4] = exact && half_norm != unreachable ? 0 : half_norm;
    }
  }

  __device__ void add_column(const Four<float> points, const Four<float> centres) {
#pragma unroll
    for (int pair = 0; pair < 16; ++pair) {
      const float x = points.at[pair % 4];
      const float c = centres.at[pair / 4];
      float& score = of[pair / 4][pair % 4];
      score = exact ? score + (x - c) * (x - c) : fmaf(-x, c, score);
    }
  }

  __device__ void compare_with(Nearest (&nearest)[4], int first_centre) const {
#pragma unroll
    for (int pair = 0; pair < 16; ++pair)
      nearest[pair % 4].consider(of[pair / 4][pair % 4], first_centre + pair / 4);
  }
};

/// One slot's centres, column by column, and their half norms.
struct Candidates {
  Span<const float> centres;
  Span<const float> half_norms;
};

/// Four points meet sixteen centres at a time, so that five loads feed 64 scores.
template <bool exact>
__device__ void search(const Clusters& all, const Candidates& candidates, Index quad, Nearest (&nearest)[4]) {
  constexpr int groups = centres_per_tile / 4;
  [[maybe_unused]] constexpr int columns_at_once = exact ? 1 : 4;
  const auto points = all.coordinates.as<Four<float>>();
  const auto centres = candidates.centres.as<Four<float>>();
  const auto half_norms = candidates.half_norms.as<Four<float>>();
  for (int first = 0; first < all.k; first += centres_per_tile) {
    Scores<exact> scores[groups];
#pragma unroll
    for (int g = 0; g < groups; ++g) scores[g].start(half_norms[(first >> 2) + g]);

    Index at_point = quad;
    Index at_centre = first >> 2;
#pragma unroll columns_at_once
    for (int column = 0; column < all.columns; ++column) {
      const Four<float> xs = points[at_point];
#pragma unroll
      for (int g = 0; g < groups; ++g) scores[g].add_column(xs, centres[at_centre + g]);
      at_point += all.point_stride >> 2;
      at_centre += all.centre_stride >> 2;
    }

#pragma unroll
    for (int g = 0; g < groups; ++g) scores[g].compare_with(nearest, first + 4 * g);
  }
}

__device__ inline Four<std::int32_t> labels_of(const Clusters& all, const Candidates& candidates,
                                               Index quad) {
  float norms[4] = {};
#pragma unroll 8
  for (int column = 0; column < all.columns; ++column) {
    const Four<float> xs = all.coordinates.as<Four<float>>()[column * (all.point_stride >> 2) + quad];
#pragma unroll
    for (int p = 0; p < 4; ++p) norms[p] = fmaf(xs.at[p], xs.at[p], norms[p]);
  }

  Nearest nearest[4];
  search<false>(all, candidates, quad, nearest);
  bool is_sure = true;
#pragma unroll
  for (int p = 0; p < 4; ++p) {
    constexpr float underflow = 0x1p-110F;
    const float margin =
        error_share(all.columns) * (norms[p] + 2 * candidates.half_norms[nearest[p].centre]) + underflow;
    is_sure = is_sure && nearest[p].second - nearest[p].best > margin;
  }
  if (!is_sure) {
#pragma unroll
    for (Nearest& one : nearest) one = {};
    search<true>(all, candidates, quad, nearest);
  }
  return {{nearest[0].centre, nearest[1].centre, nearest[2].centre, nearest[3].centre}};
}

/// Shared memory has no 64-bit add, but two 32-bit ones with a carry reach the same total.
__device__ inline void add_in_halves(std::int64_t& total, std::int64_t value) {
  auto* const halves = reinterpret_cast<unsigned*>(&total);
  const auto low = static_cast<unsigned>(value);
  const bool carries = atomicAdd(&halves[0], low) > ~low;
  atomicAdd(&halves[1], static_cast<unsigned>(value >> 32) + (carries ? 1 : 0));
}

__device__ inline void add_whole(std::int64_t& total, std::int64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(&total), static_cast<unsigned long long>(value));
}

/// Takes a point out of one cluster's totals, if it had one, and adds it to another's.
template <auto add>
__device__ void transfer(const Clusters& all, Span<std::int64_t> totals, Index point, int from, int to) {
  const Index width = all.columns + 1;
  const auto move = [&](int column, std::int64_t value) {
    if (from >= 0) add(totals[from * width + column], -value);
    add(totals[to * width + column], value);
  };
#pragma unroll 4
  for (int column = 0; column < all.columns; ++column) move(column, all.fixed_point(point, column));
  move(all.columns, 1);
}

/// Registers cannot be indexed.
__device__ inline int pick(const Four<std::int32_t>& four, int which) {
  const int even = which < 2 ? four.at[0] : four.at[2];
  const int odd = which < 2 ? four.at[1] : four.at[3];
  return which % 2 == 0 ? even : odd;
}

/// Returns whether any of the four points moved.
template <auto add>
__device__ bool relabel(const Clusters& all, Span<std::int64_t> totals, Index quad, Four<std::int32_t> now) {
  Four<std::int32_t>& stored = all.labels.as<Four<std::int32_t>>()[(all.label_at(blockIdx.y, 0) >> 2) + quad];
  const Four<std::int32_t> before = stored;
  unsigned moved = 0;
#pragma unroll
  for (int p = 0; p < 4; ++p)
    moved |= (now.at[p] != before.at[p] && 4 * quad + p < all.points ? 1U : 0U) << p;
  if (moved == 0) return false;
  stored = now;

  // One turn for each of a thread's moves, so a warp seldom needs all four.
  for (; moved != 0; moved &= moved - 1) {
    const int p = __ffs(moved) - 1;
    transfer<add>(all, totals, 4 * quad + p, pick(before, p), pick(now, p));
  }
  return true;
}

/// What a block keeps in shared memory, if it fits: the centres, and its changes to the totals.
inline Index shared_bytes_for(const ClusterLayout& layout) {
  return 4 * layout.centre_at(1, 0, 0) + 8 * totals_per_slot(layout);
}

/// The totals are exact, so only points that move need touch them.
template <bool uses_shared>
__global__ void __launch_bounds__(filter_threads, filter_blocks)
    assign_and_transfer(Clusters all, Span<const float> half_norms, Span<std::int64_t> all_totals, int step) {
  // Other blocks may already be raising it to `step`, which changes nothing here.
  if (peek(all.last_moves[blockIdx.y]) < step - 1) return;
  const auto totals = all_totals.subspan(blockIdx.y * totals_per_slot(all), totals_per_slot(all));
  Candidates candidates{all.centres.subspan(all.centre_at(blockIdx.y, 0, 0), all.centre_at(1, 0, 0)),
                        half_norms.subspan(blockIdx.y * all.centre_stride, all.centre_stride)};
  Span<std::int64_t> changes;
  if constexpr (uses_shared) {
    const Span<float> centres{dynamic_shared<float>(), candidates.centres.size};
    changes = {dynamic_shared<std::int64_t>() + centres.size / 2, totals.size};
    for (int i = threadIdx.x; i < centres.size; i += filter_threads) centres[i] = candidates.centres[i];
    for (int i = threadIdx.x; i < changes.size; i += filter_threads) changes[i] = 0;
    candidates.centres = centres;
    __syncthreads();
  }

  bool any_moved = false;
  for (Index quad = thread_index(); 4 * quad < all.points; quad += thread_count()) {
    const Four<std::int32_t> labels = labels_of(all, candidates, quad);
    any_moved |= uses_shared ? relabel<add_in_halves>(all, changes, quad, labels)
                             : relabel<add_whole>(all, totals, quad, labels);
  }

  if (__syncthreads_or(any_moved ? 1 : 0) == 0) return;
  if (threadIdx.x == 0) atomicMax(&all.last_moves[blockIdx.y], step);
  for (int i = threadIdx.x; i < changes.size; i += filter_threads) {
    if (changes[i] != 0) add_whole(totals[i], changes[i]);
  }
}

/// A warp for each centre. Its half norm is lowered by its share of the error, so that a far centre widens no
/// other centre's margin.
__global__ void centres_from_totals(Clusters all, Span<const std::int64_t> totals, Span<float> half_norms) {
  const Index centre = thread_index() / warp_size;
  float& half_norm = half_norms[blockIdx.y * all.centre_stride + centre];
  if (centre >= all.k) {
    if (lane_index() == 0) half_norm = unreachable;
    return;
  }
  float norm = 0;
  const Index first = blockIdx.y * totals_per_slot(all) + centre * (all.columns + 1);
  for (int column = lane_index(); column < all.columns; column += warp_size) {
    all.move_centre(centre, column, totals[first + column], totals[first + all.columns]);
    norm = fmaf(all.centre(centre, column), all.centre(centre, column), norm);
  }
  norm = reduce_warp(Sum<float>{}, norm);
  if (lane_index() == 0) half_norm = norm * (1 - error_share(all.columns)) / 2;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans

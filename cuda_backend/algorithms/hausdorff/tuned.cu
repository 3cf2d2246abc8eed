// Only the farthest point matters. Guess each distance from a grid, measure the worst guess exactly, and
// recheck only the points whose guesses could beat that. The guesses depend on the order of the atomics, but
// the result does not.
#include <algorithm>
#include <bit>
#include <cmath>

#include "algorithms/hausdorff/job.cuh"
#include "primitives/tree_reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::hausdorff {
namespace {

constexpr std::uint32_t end_of_chain = 0xffffffffU;

/// The targets of each cell of a square grid, as a linked list.
struct Chains {
  Span<std::uint32_t> heads;
  Span<std::uint32_t> links;
  int side;
  float2 corner;
  float2 cells_per_unit;

  __device__ int2 cell_of(float2 point) const {
    const auto clamped = [&](float place) { return min(max(static_cast<int>(place), 0), side - 1); };
    return {clamped((point.x - corner.x) * cells_per_unit.x),
            clamped((point.y - corner.y) * cells_per_unit.y)};
  }
  __device__ std::uint32_t& head(int x, int y) const { return heads[Index{y} * side + x]; }
};

__global__ void link_targets(Points targets, Chains chains) {
  const Index target = thread_index();
  if (target >= targets.size) return;
  const int2 cell = chains.cell_of(targets[target]);
  chains.links[target] = atomicExch(&chains.head(cell.x, cell.y), static_cast<std::uint32_t>(target));
}

/// The nearest target in the cells around a point: no less than its true distance, and mostly equal to it.
__global__ void guess_nearest(Points points, Points targets, Chains chains, Span<float> guesses) {
  constexpr int longest_walk = 24;
  if (thread_index() >= points.size) return;
  const float2 point = points[thread_index()];
  const int2 home = chains.cell_of(point);
  float least = beyond_reach;
  for (int y = max(home.y - 1, 0); y <= min(home.y + 1, chains.side - 1); ++y) {
    for (int x = max(home.x - 1, 0); x <= min(home.x + 1, chains.side - 1); ++x) {
      std::uint32_t target = chains.head(x, y);
      for (int step = 0; step < longest_walk && target != end_of_chain; ++step, target = chains.links[target])
        least = fminf(least, squared_distance(point, targets[target]));
    }
  }
  guesses[thread_index()] = least;
}

/// The low word of a reduction's result is the index that it found.
__global__ void probe(Points points, Span<const std::uint64_t> worst_guess, Points targets,
                      Span<float> squared) {
  if (thread_index() >= targets.size) return;
  squared[thread_index()] = squared_distance(points[worst_guess[0] & 0xffffffffU], targets[thread_index()]);
}

struct Candidates {
  Span<std::uint32_t> list;
  Span<std::uint32_t> count;
  /// The bits of the largest squared distance that is known exactly. They sort as the floats do.
  Span<std::uint32_t> largest;
};

__global__ void list_candidates(Span<const float> guesses, Span<const std::uint64_t> probed,
                                Candidates candidates) {
  const auto largest = value_of_key<float>(probed[0] >> 32);
  const Index point = thread_index();
  if (point == 0) candidates.largest[0] = __float_as_uint(largest);
  if (point < guesses.size && guesses[point] > largest)
    candidates.list[atomicAdd(&candidates.count[0], 1U)] = point;
}

constexpr int recheck_threads = 256;
constexpr int candidates_at_once = 8;
constexpr int targets_between_votes = 16 * recheck_threads;

struct AnyBits {
  static constexpr unsigned identity = 0;
  __device__ unsigned operator()(unsigned a, unsigned b) const { return a | b; }
};

struct LeastBits {
  static constexpr unsigned identity = ~0U;
  __device__ unsigned operator()(unsigned a, unsigned b) const { return min(a, b); }
};

/// The block's threads share out the targets, and stop once each candidate has one within the largest known
/// distance.
__device__ void recheck_group(const float2 (&group)[candidates_at_once], Points targets,
                              std::uint32_t& largest) {
  float least[candidates_at_once];
#pragma unroll
  for (float& squared : least) squared = beyond_reach;

  for (Index first = 0; first < targets.size; first += targets_between_votes) {
    const Points batch = targets.subspan(first, std::min<Index>(targets_between_votes, targets.size - first));
    const float enough = __uint_as_float(__ldcg(&largest));
#pragma unroll 4
    for (int next = threadIdx.x; next < static_cast<int>(batch.size); next += recheck_threads) {
      const float2 target = batch[next];
#pragma unroll
      for (int i = 0; i < candidates_at_once; ++i)
        least[i] = fminf(least[i], squared_distance(group[i], target));
    }
    unsigned cleared = 0;
#pragma unroll
    for (int i = 0; i < candidates_at_once; ++i) cleared |= least[i] <= enough ? 1U << i : 0U;
    __syncthreads();
    if (reduce_block(AnyBits{}, cleared) == (1U << candidates_at_once) - 1) return;
  }

#pragma unroll
  for (const float squared : least) {
    __syncthreads();
    const unsigned exact = reduce_block(LeastBits{}, __float_as_uint(squared));
    if (threadIdx.x == 0) atomicMax(&largest, exact);
  }
}

__global__ void __launch_bounds__(recheck_threads)
    recheck(Points points, Points targets, Candidates candidates) {
  const Index count = candidates.count[0];
  for (Index first = Index{blockIdx.x} * candidates_at_once; first < count;
       first += Index{gridDim.x} * candidates_at_once) {
    float2 group[candidates_at_once];
#pragma unroll
    for (int i = 0; i < candidates_at_once; ++i)
      group[i] = points[candidates.list[std::min(first + i, count - 1)]];
    recheck_group(group, targets, candidates.largest[0]);
  }
}

class GuessAndRecheck {
 public:
  GuessAndRecheck(Workspace& gpu, Index points, Index targets)
      : gpu_(gpu),
        side_(static_cast<int>(std::ceil(std::sqrt(static_cast<double>(targets) / 2)))),
        heads_(gpu.scratch<std::uint32_t>("first target of each cell", {side_, side_})),
        links_(gpu.scratch<std::uint32_t>("next target in the cell", {targets})),
        guesses_(gpu.scratch<float>("guessed squared distances", {points})),
        probes_(gpu.scratch<float>("squared distances from the worst guess", {targets})),
        candidates_(gpu.scratch<std::uint32_t>("candidates", {points})),
        candidate_count_(gpu.scratch<std::uint32_t>("number of candidates", {1})),
        largest_(gpu.output<std::uint32_t>("largest squared distance", {1})),
        worst_guess_(gpu, points, {Reduce::Op::argmax}),
        nearest_probe_(gpu, targets, {Reduce::Op::min}) {}

  void run(Span<const float> from, Span<const float> to, const Bounds& box) {
    const Points points = from.as<float2>();
    const Points targets = to.as<float2>();
    const Chains chains{heads_,
                        links_,
                        side_,
                        make_float2(box.x0, box.y0),
                        {cells_per_unit(side_, box.width()), cells_per_unit(side_, box.height())}};
    const Candidates candidates{candidates_, candidate_count_, largest_};
    gpu_.fill_bytes(heads_.span(), 0xff);
    gpu_.fill_bytes(candidate_count_.span());
    gpu_.launch<link_targets>(thread_per(targets.size), targets, chains);
    gpu_.launch<guess_nearest>(thread_per(points.size), points, targets, chains, guesses_);
    gpu_.launch<probe>(thread_per(targets.size), points, worst_guess_.run(guesses_), targets, probes_);
    gpu_.launch<list_candidates>(thread_per(points.size), guesses_, nearest_probe_.run(probes_), candidates);
    const Index blocks =
        std::min<Index>(ceil_div(points.size, candidates_at_once), 4 * gpu_.multiprocessors());
    gpu_.launch<recheck>({.blocks = blocks, .threads = recheck_threads}, points, targets, candidates);
  }

  float farthest_squared() const { return std::bit_cast<float>(largest_.download()[0]); }

 private:
  Workspace& gpu_;
  int side_;
  Buffer<std::uint32_t> heads_;
  Buffer<std::uint32_t> links_;
  Buffer<float> guesses_;
  Buffer<float> probes_;
  Buffer<std::uint32_t> candidates_;
  Buffer<std::uint32_t> candidate_count_;
  Buffer<std::uint32_t> largest_;
  TreeReduction<Extreme<float>> worst_guess_;
  TreeReduction<Extreme<float>> nearest_probe_;
};

}  // namespace

Variant tuned() {
  return variant.job<HausdorffJob<GuessAndRecheck>>(
      {.name = "tuned", .idea = "guesses from a grid, and rechecks only the points that could be farthest"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::hausdorff

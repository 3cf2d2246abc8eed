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

/// The targets of each cell of a square or cubic grid, as a linked list.
struct Chains {
  Span<std::uint32_t> heads;
  Span<std::uint32_t> links;
  int side;
  float3 corner;
  float3 cells_per_unit;

  template <class Point>
  __device__ int3 cell_of(Point point) const {
    const auto clamped = [&](float place) { return min(max(static_cast<int>(place), 0), side - 1); };
    int3 cell{clamped((point.x - corner.x) * cells_per_unit.x),
              clamped((point.y - corner.y) * cells_per_unit.y), 0};
    if constexpr (has_z<Point>) cell.z = clamped((point.z - corner.z) * cells_per_unit.z);
    return cell;
  }
  __device__ std::uint32_t& head(int x, int y, int z) const {
    return heads[(Index{z} * side + y) * side + x];
  }
};

template <class Point>
__global__ void link_targets(Span<const Point> targets, Chains chains) {
  const Index target = thread_index();
  if (target >= targets.size) return;
  const int3 cell = chains.cell_of(targets[target]);
  chains.links[target] = atomicExch(&chains.head(cell.x, cell.y, cell.z), static_cast<std::uint32_t>(target));
}

/// The nearest target in the cells around a point: no less than its true distance, and mostly equal to it.
template <class Point>
__global__ void guess_nearest(Span<const Point> points, Span<const Point> targets, Chains chains,
                              Span<float> guesses) {
  constexpr int longest_walk = 24;
  if (thread_index() >= points.size) return;
  const Point point = points[thread_index()];
  const int3 home = chains.cell_of(point);
  float least = beyond_reach;
  const int last_z = has_z<Point> ? min(home.z + 1, chains.side - 1) : 0;
  for (int z = max(home.z - 1, 0); z <= last_z; ++z) {
    for (int y = max(home.y - 1, 0); y <= min(home.y + 1, chains.side - 1); ++y) {
      for (int x = max(home.x - 1, 0); x <= min(home.x + 1, chains.side - 1); ++x) {
        std::uint32_t target = chains.head(x, y, z);
        for (int step = 0; step < longest_walk && target != end_of_chain;
             ++step, target = chains.links[target])
          least = fminf(least, squared_distance(point, targets[target]));
      }
    }
  }
  guesses[thread_index()] = least;
}

/// The low word of a reduction's result is the index that it found.
template <class Point>
__global__ void probe(Span<const Point> points, Span<const std::uint64_t> worst_guess,
                      Span<const Point> targets, Span<float> squared) {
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
template <class Point>
__device__ void recheck_group(const Point (&group)[candidates_at_once], Span<const Point> targets,
                              std::uint32_t& largest) {
  float least[candidates_at_once];
#pragma unroll
  for (float& squared : least) squared = beyond_reach;

  for (Index first = 0; first < targets.size; first += targets_between_votes) {
    const auto batch = targets.subspan(first, std::min<Index>(targets_between_votes, targets.size - first));
    const float enough = __uint_as_float(__ldcg(&largest));
#pragma unroll 4
    for (int next = threadIdx.x; next < static_cast<int>(batch.size); next += recheck_threads) {
      const Point target = batch[next];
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

template <class Point>
__global__ void __launch_bounds__(recheck_threads)
    recheck(Span<const Point> points, Span<const Point> targets, Candidates candidates) {
  const Index count = candidates.count[0];
  for (Index first = Index{blockIdx.x} * candidates_at_once; first < count;
       first += Index{gridDim.x} * candidates_at_once) {
    Point group[candidates_at_once];
#pragma unroll
    for (int i = 0; i < candidates_at_once; ++i)
      group[i] = points[candidates.list[std::min(first + i, count - 1)]];
    recheck_group(group, targets, candidates.largest[0]);
  }
}

/// Two targets a cell in 2D. In 3D one, as a point looks into three times as many cells.
int cells_along_a_side(Index targets, Index dimensions) {
  const auto count = static_cast<double>(targets);
  return static_cast<int>(std::ceil(dimensions == 3 ? std::cbrt(count) : std::sqrt(count / 2)));
}

float3 as_floats(Point3 point) { return make_float3(point.x, point.y, point.z); }

class GuessAndRecheck {
 public:
  GuessAndRecheck(Workspace& gpu, Index points, Index targets, Index dimensions)
      : gpu_(gpu),
        dimensions_(dimensions),
        side_(cells_along_a_side(targets, dimensions)),
        heads_(gpu.scratch<std::uint32_t>("first target of each cell",
                                          {dimensions == 3 ? side_ * side_ : side_, side_})),
        links_(gpu.scratch<std::uint32_t>("next target in the cell", {targets})),
        guesses_(gpu.scratch<float>("guessed squared distances", {points})),
        probes_(gpu.scratch<float>("squared distances from the worst guess", {targets})),
        candidates_(gpu.scratch<std::uint32_t>("candidates", {points})),
        candidate_count_(gpu.scratch<std::uint32_t>("number of candidates", {1})),
        largest_(gpu.output<std::uint32_t>("largest squared distance", {1})),
        worst_guess_(gpu, points, {Reduce::Op::argmax}),
        nearest_probe_(gpu, targets, {Reduce::Op::min}) {}

  void run(Span<const float> points, Span<const float> targets, const Box3& box) {
    const Chains chains{heads_, links_, side_, as_floats(box.low), as_floats(cells_per_unit(side_, box))};
    if (dimensions_ == 3) {
      search(points.as<float4>(), targets.as<float4>(), chains);
    } else {
      search(points.as<float2>(), targets.as<float2>(), chains);
    }
  }

  float farthest_squared() const { return std::bit_cast<float>(largest_.download()[0]); }

 private:
  template <class Point>
  void search(Span<const Point> points, Span<const Point> targets, const Chains& chains) {
    const Candidates candidates{candidates_, candidate_count_, largest_};
    gpu_.fill_bytes(heads_.span(), 0xff);
    gpu_.fill_bytes(candidate_count_.span());
    gpu_.launch<link_targets<Point>>(thread_per(targets.size), targets, chains);
    gpu_.launch<guess_nearest<Point>>(thread_per(points.size), points, targets, chains, guesses_);
    gpu_.launch<probe<Point>>(thread_per(targets.size), points, worst_guess_.run(guesses_), targets, probes_);
    gpu_.launch<list_candidates>(thread_per(points.size), guesses_, nearest_probe_.run(probes_), candidates);
    const Index blocks =
        std::min<Index>(ceil_div(points.size, candidates_at_once), 4 * gpu_.multiprocessors());
    gpu_.launch<recheck<Point>>({.blocks = blocks, .threads = recheck_threads}, points, targets, candidates);
  }

  Workspace& gpu_;
  Index dimensions_;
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

// Lloyd's two steps: each point finds its nearest centre, and each centre moves to the mean of its points.
// Several restarts run side by side: blockIdx.y says which.
#include <cstdint>

#include "algorithms/kmeans/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {
namespace {

/// A thread for each point tries every centre.
__global__ void assign_points(Clusters all, int step) {
  const Index point = thread_index();
  if (point >= all.points) return;
  float least = 0;
  int nearest = 0;
  for (int centre = 0; centre < all.k; ++centre) {
    const float squared = all.squared_distance(point, centre);
    if (centre == 0 || squared < least) {
      least = squared;
      nearest = centre;
    }
  }
  if (all.label(point) != nearest) all.last_moves[blockIdx.y] = step;
  all.label(point) = nearest;
}

/// The sum of some fixed-point coordinates, and how many they are.
struct Tally {
  std::int64_t sum;
  std::int64_t size;
};

/// The points are dealt into lanes. A thread for each lane, centre and column adds up that centre's points.
__global__ void tally_lanes(Clusters all, Index lanes, Span<Tally> tallies) {
  const Index cells = Index{all.k} * all.columns;
  if (thread_index() >= lanes * cells) return;
  const auto column = static_cast<int>(thread_index() % all.columns);
  const auto centre = static_cast<int>(thread_index() % cells / all.columns);
  Tally tally{};
  for (Index point = thread_index() / cells; point < all.points; point += lanes) {
    if (all.label(point) != centre) continue;
    tally.sum += all.fixed_point(point, column);
    ++tally.size;
  }
  tallies[blockIdx.y * lanes * cells + thread_index()] = tally;
}

/// A thread for each centre and column adds up the lanes.
__global__ void centres_from_lanes(Clusters all, Index lanes, Span<const Tally> tallies) {
  const Index cells = Index{all.k} * all.columns;
  const Index cell = thread_index();
  if (cell >= cells) return;
  Tally total{};
  for (Index lane = 0; lane < lanes; ++lane) {
    const Tally tally = tallies[(blockIdx.y * lanes + lane) * cells + cell];
    total = {total.sum + tally.sum, total.size + tally.size};
  }
  all.move_centre(cell / all.columns, static_cast<int>(cell % all.columns), total.sum, total.size);
}

class Textbook final : public KMeansJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : KMeansJob(gpu, shapes),
        cells_(Index{layout_.k} * layout_.columns),
        tallies_(gpu.scratch<Tally>("tallies", {layout_.slots * layout_.lanes() * cells_})) {}

 private:
  bool assign(int step) override {
    gpu_.launch<assign_points>(for_each(layout_.points), clusters(), step);
    return any_moved_in(step);
  }

  void move_centres() override {
    gpu_.launch<tally_lanes>(for_each(layout_.lanes() * cells_), clusters(), layout_.lanes(), tallies_);
    gpu_.launch<centres_from_lanes>(for_each(cells_), clusters(), layout_.lanes(), tallies_);
  }

  Index cells_;
  Buffer<Tally> tallies_;
};

}  // namespace

Variant textbook() {
  return variant.job<Textbook>(
      {"textbook", "a thread for each point tries every centre; each centre gathers its points"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans

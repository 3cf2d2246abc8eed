#include <gpuduel/algorithms/kmeans.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>

#include "algorithms/kmeans/filter.cuh"
#include "algorithms/kmeans/starts.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

using namespace kmeans;

// Textbook: a thread for each point tries every centre. Then a thread for each lane of points, centre and
// column adds up that centre's points, and one for each centre and column adds up the lanes.

__global__ void assign_points(Clusters all, int step) {
  const Index point = thread_index();
  if (point >= all.points) return;
  float least = unreachable;
  int nearest = 0;
  for (int centre = 0; centre < all.k; ++centre) {
    const float squared = all.squared_distance(point, centre);
    if (squared < least) {
      least = squared;
      nearest = centre;
    }
  }
  if (all.label(point) != nearest) all.last_moves[blockIdx.y] = step;
  all.label(point) = nearest;
}

struct Tally {
  std::int64_t sum;
  std::int64_t size;
};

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

/// A warp reads one column of 32 points at once. Those are neighbours in memory only if each column is an
/// array of its own.
enum class Storage { structure_of_arrays, array_of_structures };

Array<float> point_by_point(const Array<float>& by_columns, const ClusterLayout& layout) {
  std::vector<float> values(by_columns.size());
  for (Index point = 0; point < layout.points; ++point) {
    for (Index column = 0; column < layout.columns; ++column)
      values[point * layout.columns + column] = by_columns[layout.point_at(point, column)];
  }
  return values;
}

/// Everything but Lloyd's two steps.
class KMeansJob : public LloydJob {
 public:
  KMeansJob(Workspace& gpu, const Input& shapes, Storage storage = Storage::structure_of_arrays)
      : LloydJob(shapes),
        gpu_(gpu),
        by_points_(storage == Storage::array_of_structures),
        points_(gpu.input<float>("points", {layout_.columns * layout_.point_stride})),
        given_(gpu.input<float>("given centres", {layout_.columns * layout_.centre_stride})),
        scales_(gpu.input<float>("fixed-point scales", {layout_.columns})),
        centres_(gpu.scratch<float>("centres of each restart", {layout_.slots * given_.size()})),
        labels_(gpu.scratch<std::int32_t>("labels of each restart", {layout_.label_at(layout_.slots, 0)})),
        last_moves_(gpu.scratch<std::int32_t>("last moves", {layout_.slots})),
        kept_labels_(gpu.output<std::int32_t>("labels", {layout_.points})),
        kept_centres_(gpu.output<float>("centres", given_.shape())) {
    Index count = layout_.points;
    rounds_.push_back(gpu.scratch<Entry>("weights", {layout_.slots * count}));
    while (count > 1) {
      count = ceil_div(count, entries_per_round);
      rounds_.push_back(gpu.scratch<Entry>("winners", {layout_.slots * count}));
    }
  }

 protected:
  Clusters clusters() const {
    const int point_step = by_points_ ? layout_.columns : 1;
    const Index column_step = by_points_ ? 1 : layout_.point_stride;
    return {layout_, points_, point_step, column_step, scales_, centres_, labels_, last_moves_};
  }

  Launch for_each(Index count) const {
    const Index threads = std::min<Index>(round_up(count, warp_size), 256);
    return {.blocks = {ceil_div(count, threads), layout_.slots}, .threads = threads};
  }

  bool any_moved_in(int step) { return std::ranges::max(gpu_.read(last_moves_.span())) == step; }

  void start() override {
    gpu_.fill_bytes(centres_.span());
    gpu_.copy(centres_.span(), given_);
    gpu_.fill_bytes(labels_.span(), 0xff);
    gpu_.fill_bytes(last_moves_.span());
  }

  Workspace& gpu_;

 private:
  void send(const ConditionedPoints& conditioned) final {
    points_.upload(by_points_ ? point_by_point(conditioned.points, layout_) : conditioned.points);
    given_.upload(conditioned.given_centres);
    scales_.upload(conditioned.fixed_scales);
  }

  void play_tournament(std::uint32_t first_restart, std::uint32_t centre) {
    for (std::uint32_t round = 0; round + 1 < rounds_.size(); ++round) {
      gpu_.launch<play_round>(for_each(rounds_[round + 1].size() / layout_.slots), rounds_[round],
                              rounds_[round + 1], RandomWords{round, centre, first_restart, 0}, seed_);
    }
  }

  void draw_centre(int first_restart, int centre) final {
    gpu_.launch<weigh_for_start>(for_each(layout_.points), clusters(), centre, rounds_.front());
    play_tournament(first_restart, centre);
    gpu_.launch<place_centre>({.blocks = {1, layout_.slots}, .threads = layout_.columns}, clusters(), centre,
                              rounds_.back());
  }

  std::vector<Score> scores() final {
    gpu_.launch<weigh_for_inertia>(for_each(layout_.points), clusters(), rounds_.front());
    play_tournament(0, 0);
    const std::vector<Entry> totals = gpu_.read(rounds_.back().span());
    std::vector<Score> found;
    for (const int last_move : gpu_.read(last_moves_.span()))
      found.push_back({.inertia = totals[found.size()].weight, .last_move = last_move});
    return found;
  }

  void keep(int slot) final {
    gpu_.copy(kept_labels_.span(), labels_.span().subspan(layout_.label_at(slot, 0), layout_.points));
    gpu_.copy(kept_centres_.span(), centres_.span().subspan(layout_.centre_at(slot, 0, 0), given_.size()));
  }

  Array<std::int32_t> kept_labels() const final { return kept_labels_.download(); }
  Array<float> kept_centres() const final { return kept_centres_.download(); }

  bool by_points_;
  Buffer<float> points_;
  Buffer<float> given_;
  Buffer<float> scales_;
  Buffer<float> centres_;
  Buffer<std::int32_t> labels_;
  Buffer<std::int32_t> last_moves_;
  Buffer<std::int32_t> kept_labels_;
  Buffer<float> kept_centres_;
  std::vector<Buffer<Entry>> rounds_;
};

template <Storage storage>
class Textbook final : public KMeansJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : KMeansJob(gpu, shapes, storage),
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

class Tuned final : public KMeansJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : KMeansJob(gpu, shapes),
        totals_(gpu.scratch<std::int64_t>("totals", {layout_.slots * totals_per_slot(layout_)})),
        half_norms_(gpu.scratch<float>("half norms", {layout_.slots * layout_.centre_stride})) {}

 private:
  static constexpr Index most_shared_bytes = Index{48} * 1024;
  static constexpr int steps_between_looks = 8;

  bool assign(int step) override {
    if (step == 0) {  // With no totals the centres stay, and get their norms.
      gpu_.fill_bytes(totals_.span());
      move_centres();
    }
    const Index blocks =
        std::min<Index>(ceil_div(layout_.points, 4 * filter_threads), filter_blocks * gpu_.multiprocessors());
    Launch launch{.blocks = {blocks, layout_.slots}, .threads = filter_threads};
    if (shared_bytes_for(layout_) <= most_shared_bytes) {
      launch.shared_bytes = shared_bytes_for(layout_);
      gpu_.launch<assign_and_transfer<true>>(launch, clusters(), half_norms_, totals_, step);
    } else {
      gpu_.launch<assign_and_transfer<false>>(launch, clusters(), half_norms_, totals_, step);
    }
    // A settled restart costs next to nothing, and looking makes the device wait.
    return (step + 1) % steps_between_looks != 0 || any_moved_in(step);
  }

  void move_centres() override {
    gpu_.launch<centres_from_totals>(for_each(warp_size * layout_.centre_stride), clusters(), totals_,
                                     half_norms_);
  }

  Buffer<std::int64_t> totals_;
  Buffer<float> half_norms_;
};

}  // namespace

void add_kmeans(Registry& registry) {
  const std::string jobs = "cuda_backend/algorithms/kmeans.cu";
  const std::string starts = "cuda_backend/algorithms/kmeans/starts.cuh";
  registry.add(variant.job<Textbook<Storage::structure_of_arrays>>(
      {"textbook",
       "a thread for each point tries every centre; each centre gathers its points",
       {jobs, starts}}));
  registry.add(variant.job<Textbook<Storage::array_of_structures>>(
      {"array-of-structures",
       "each point's columns lie together, so reads are uncoalesced",
       {jobs, starts}}));
  registry.add(variant.job<Tuned>({"tuned",
                                   "dot products with an exact recheck; only points that move are summed",
                                   {"cuda_backend/algorithms/kmeans/filter.cuh", starts, jobs}}));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

// One kernel labels the points and moves those that changed between the clusters' totals; see filter.cuh.
#include <algorithm>
#include <cstdint>

#include "algorithms/kmeans/filter.cuh"
#include "algorithms/kmeans/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {
namespace {

class Tuned final : public KMeansJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : KMeansJob(gpu, shapes),
        totals_(gpu.scratch<std::int64_t>("totals", {layout_.slots * totals_per_slot(layout_)})),
        half_norms_(gpu.scratch<float>("half norms", {layout_.slots * layout_.centre_stride})) {}

 private:
  static constexpr Index most_shared_bytes = Index{48} * 1024;
  static constexpr int steps_between_reads = 8;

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
    // A step after the labels have settled costs next to nothing, but a read makes the device wait.
    return (step + 1) % steps_between_reads != 0 || any_moved_in(step);
  }

  void move_centres() override {
    gpu_.launch<centres_from_totals>(for_each(warp_size * layout_.centre_stride), clusters(), totals_,
                                     half_norms_);
  }

  Buffer<std::int64_t> totals_;
  Buffer<float> half_norms_;
};

}  // namespace

Variant tuned() {
  return variant.job<Tuned>(
      {"tuned", "dot products with an exact recheck; only points that move are summed"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans

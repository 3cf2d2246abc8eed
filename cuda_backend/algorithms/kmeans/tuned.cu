// One kernel labels the points and moves those that changed between the clusters' totals; see filter.cuh.
// With many columns and centres, the kernels of tensor_filter.cuh and recheck.cuh share that work.
#include <algorithm>
#include <cstdint>
#include <optional>

#include "algorithms/kmeans/filter.cuh"
#include "algorithms/kmeans/job.cuh"
#include "algorithms/kmeans/recheck.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans {
namespace {

class TensorLabelling {
 public:
  TensorLabelling(Workspace& gpu, const ClusterLayout& layout)
      : gpu_(gpu),
        stages_(ceil_div(layout.k, groups_per_stage * centres_per_group)),
        groups_(gpu.scratch<CentreGroup>("centres as halves", {layout.slots * stages_ * groups_per_stage})),
        labels_(gpu.scratch<std::int32_t>("new labels", {layout.label_at(layout.slots, 0)})),
        near_ties_(gpu.scratch<std::uint32_t>("near ties", labels_.shape())),
        tie_counts_(gpu.scratch<std::uint32_t>("numbers of near ties", {layout.slots})) {}

  void assign(const Clusters& all, Span<const float> half_norms, Span<std::int64_t> totals, int step) const {
    const auto in_each_slot = [&](Index blocks, Index threads) {
      return Launch{.blocks = {blocks, all.slots}, .threads = threads};
    };
    const NewLabels found{labels_, near_ties_, tie_counts_};
    const Index tie_blocks =
        std::min<Index>(ceil_div(all.points, ties_at_once), recheck_blocks * gpu_.multiprocessors());
    gpu_.launch<round_centres>(in_each_slot(stages_, groups_per_stage * warp_size), all, groups_, found);
    gpu_.launch<label_on_tensor_cores>(in_each_slot(ceil_div(all.points, tensor_threads), tensor_threads),
                                       all, groups_, found, step);
    gpu_.launch<label_near_ties>(in_each_slot(tie_blocks, recheck_threads), all, half_norms, found);
    gpu_.launch<transfer_moved>(in_each_slot(ceil_div(all.points, transfer_threads), transfer_threads), all,
                                found, totals, step);
  }

 private:
  Workspace& gpu_;
  Index stages_;
  Buffer<CentreGroup> groups_;
  Buffer<std::int32_t> labels_;
  Buffer<std::uint32_t> near_ties_;
  Buffer<std::uint32_t> tie_counts_;
};

class Tuned final : public KMeansJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : KMeansJob(gpu, shapes),
        totals_(gpu.scratch<std::int64_t>("totals", {layout_.slots * totals_per_slot(layout_)})),
        half_norms_(gpu.scratch<float>("half norms", {layout_.slots * layout_.centre_stride})) {
    if (!fits_shared_memory() && layout_.columns >= fewest_tensor_columns && has_tensor_cores())
      on_tensor_cores_.emplace(gpu, layout_);
  }

 private:
  static constexpr Index most_shared_bytes = Index{48} * 1024;
  static constexpr int steps_between_reads = 8;
  /// With fewer, many centres lie so close together that halves would leave most points to the recheck.
  static constexpr int fewest_tensor_columns = 16;

  bool fits_shared_memory() const { return shared_bytes_for(layout_) <= most_shared_bytes; }

  bool assign(int step) override {
    if (step == 0) {  // With no totals the centres stay, and get their norms.
      gpu_.fill_bytes(totals_.span());
      move_centres();
    }
    if (on_tensor_cores_) {
      on_tensor_cores_->assign(clusters(), half_norms_, totals_, step);
    } else {
      assign_in_floats(step);
    }
    // A step after the labels have settled costs next to nothing, but a read makes the device wait.
    return (step + 1) % steps_between_reads != 0 || any_moved_in(step);
  }

  void assign_in_floats(int step) {
    const Index blocks =
        std::min<Index>(ceil_div(layout_.points, 4 * filter_threads), filter_blocks * gpu_.multiprocessors());
    Launch launch{.blocks = {blocks, layout_.slots}, .threads = filter_threads};
    if (fits_shared_memory()) {
      launch.shared_bytes = shared_bytes_for(layout_);
      gpu_.launch<assign_and_transfer<true>>(launch, clusters(), half_norms_, totals_, step);
    } else {
      gpu_.launch<assign_and_transfer<false>>(launch, clusters(), half_norms_, totals_, step);
    }
  }

  void move_centres() override {
    gpu_.launch<centres_from_totals>(for_each(warp_size * layout_.centre_stride), clusters(), totals_,
                                     half_norms_);
  }

  Buffer<std::int64_t> totals_;
  Buffer<float> half_norms_;
  std::optional<TensorLabelling> on_tensor_cores_;
};

}  // namespace

Variant tuned() {
  return variant.job<Tuned>(
      {"tuned", "dot products with an exact recheck; only points that move are summed"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::kmeans

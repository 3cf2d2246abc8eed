// Bucket sort and then merge sort, after Sintorn and Assarsson (2008). A histogram over the range of the keys
// gives the edges of 256 buckets, which spares "sort/merge_runs.frag" up to eight of its passes.
#include "algorithms/sort/bucket_split.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::sort {
namespace {

class HybridJob final : public PlaceJob {
 public:
  HybridJob(Workspace& gpu, const Input& shapes)
      : PlaceJob(gpu, shapes),
        least_(gpu, shapes.keys.type(), count(), Reduce::Op::min, by_pairs),
        greatest_(gpu, shapes.keys.type(), count(), Reduce::Op::max, by_pairs),
        histogram_(gpu, key_bins, "sort/count_bins.vert", {{"BIN_BITS", key_bin_bits}}),
        split_(gpu, count()),
        find_edges_(
            gpu.program("sort/find_edges.frag", {{"BIN_BITS", key_bin_bits}, {"BUCKETS", bucket_count}})),
        merge_(gpu.program("sort/merge_runs.frag", {{"IN_BUCKETS", 1}})) {}

 private:
  void sort(PingPong& places) override {
    // A NaN wins both, and the bins then span all keys. That, or a full counter, only makes the buckets
    // uneven.
    const Texture& least = least_.run(unsorted());
    const Texture& greatest = greatest_.run(unsorted());
    const Texture& keys_below =
        histogram_.run(count(), {{"places", places.front()}, {"least", least}, {"greatest", greatest}});
    find_edges_.draw({.into = split_.splitters(),
                      .textures = {{"keys_below", keys_below}, {"least", least}, {"greatest", greatest}},
                      .uniforms = {{"count", count()}},
                      .turns = key_bin_bits});

    const Index largest = split_.run(places);
    for (Index run = 1; run < largest; run *= 2) {
      merge_.draw({.into = places.back(),
                   .textures = {{"places", places.front()}, {"segments", split_.segments()}},
                   .uniforms = {{"count", count()}, {"run", run}},
                   .turns = 32});
      places.swap();
    }
  }

  TreeReduction least_;
  TreeReduction greatest_;
  PointCounts histogram_;
  BucketSplit split_;
  Program find_edges_;
  Program merge_;
};

}  // namespace

Variant hybrid() {
  return variant.job<HybridJob>({"hybrid", "256 buckets by a blended histogram, and a merge sort in each"});
}

}  // namespace gpuduel::gl::sort

// Merge sort: each pass of "sort/merge_runs.frag" doubles the runs, with a fragment for each key.
#include "algorithms/sort/place_job.hpp"

namespace gpuduel::gl::sort {
namespace {

class MergeJob final : public PlaceJob {
 public:
  MergeJob(Workspace& gpu, const Input& shapes)
      : PlaceJob(gpu, shapes), merge_(gpu.program("sort/merge_runs.frag", {{"IN_BUCKETS", 0}})) {}

 private:
  void sort(PingPong& places) override {
    for (Index run = 1; run < count(); run *= 2) {
      merge_.draw({.into = places.back(),
                   .textures = {{"places", places.front()}},
                   .uniforms = {{"count", count()}, {"run", run}},
                   .turns = 32});
      places.swap();
    }
  }

  Program merge_;
};

}  // namespace

Variant merge() { return variant.job<MergeJob>({"merge", "merge sort, a binary search for each output"}); }

}  // namespace gpuduel::gl::sort

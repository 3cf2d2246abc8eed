// Merge sort with sixteen keys a fragment, which other algorithms use too.
#include "algorithms/sort/job.hpp"
#include "primitives/merge_sort.hpp"

namespace gpuduel::gl::sort {
namespace {

class MergePathJob final : public SortJob {
 public:
  MergePathJob(Workspace& gpu, const Input& shapes)
      : SortJob(gpu, shapes, in_cells), sort_(gpu, count(), shapes.keys.type(), shapes.indices) {}

  void compute() override { sort_.run(unsorted(), sorted().keys(), sorted().indices()); }

 private:
  MergeSort sort_;
};

}  // namespace

Variant tuned() {
  return variant.job<MergePathJob>({"tuned", "merge sort, sixteen keys a fragment along the merge path"});
}

}  // namespace gpuduel::gl::sort

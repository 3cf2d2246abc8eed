// Merge sort of the whole list. Bare keys are merged as they are, and keys with indices as places.
#include "algorithms/sort/merge_runs.cuh"
#include "algorithms/sort/place_job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort {
namespace {

template <class T>
class MergeKeysJob final : public SortJob<T> {
 public:
  MergeKeysJob(Workspace& gpu, const Sort::Input& shapes)
      : SortJob<T>(gpu, shapes), sort_(gpu, shapes.keys.size()) {}

  void compute() override { sort_.run(this->unsorted(), {.size = this->unsorted().size}, this->sorted()); }

 private:
  MergeSort<T> sort_;
};

std::unique_ptr<AnyJob> prepare_merge(Workspace& gpu, const Sort::Input& shapes) {
  return with_32_bit_type(shapes.keys.type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
    if (shapes.indices) return std::make_unique<PlaceJob<T, MergeSort<Place>>>(gpu, shapes);
    return std::make_unique<MergeKeysJob<T>>(gpu, shapes);
  });
}

}  // namespace

Variant merge() {
  return variant.prepared_by<Sort>({"merge", "merge sort, in tiles along the merge path"}, prepare_merge);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::sort

#include <cub/device/device_merge_sort.cuh>

#include "numerics/ordered_key.hpp"
#include "peers/sort/job.cuh"

namespace gpuduel::peer::sort {
namespace {

struct InKeyOrder {
  template <class T>
  __device__ bool operator()(T a, T b) const {
    return ordered_key(a) < ordered_key(b);
  }
};

struct ByMerging {
  static constexpr const char* name = "cub::DeviceMergeSort";

  static void require_sortable(const AnyArray&) {}

  template <class T>
  static cudaError_t sort(void* storage, std::size_t& bytes, const Lists<T>& lists, cudaStream_t stream) {
    if (lists.indices == nullptr)
      return cub::DeviceMergeSort::StableSortKeysCopy(storage, bytes, lists.keys, lists.sorted, lists.count,
                                                      InKeyOrder{}, stream);
    // The one call for pairs that leaves its input alone. It is stable too, though CUB does not promise that.
    return cub::DeviceMergeSort::SortPairsCopy(storage, bytes, lists.keys, lists.positions, lists.sorted,
                                               lists.indices, lists.count, InKeyOrder{}, stream);
  }
};

}  // namespace

Variant cub_merge() {
  return variant.prepared_by<Sort>({.name = "cub-merge", .idea = ByMerging::name}, prepare<ByMerging>);
}

}  // namespace gpuduel::peer::sort

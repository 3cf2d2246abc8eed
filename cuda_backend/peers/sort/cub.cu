#include <algorithm>
#include <cmath>

#include <cub/device/device_radix_sort.cuh>

#include "peers/sort/job.cuh"

namespace gpuduel::peer::sort {
namespace {

struct ByRadix {
  static constexpr const char* name = "cub::DeviceRadixSort";

  static void require_sortable(const Array<std::uint32_t>&) {}

  static void require_sortable(const Array<float>& keys) {
    if (std::ranges::any_of(keys, [](float key) { return std::isnan(key); }))
      throw Unsupported("this peer orders NaNs by their bits, and so does not put them last");
  }

  template <class T>
  static cudaError_t sort(void* storage, std::size_t& bytes, const Lists<T>& lists, cudaStream_t stream) {
    if (lists.indices == nullptr)
      return cub::DeviceRadixSort::SortKeys(storage, bytes, lists.keys, lists.sorted, lists.count, 0, 32,
                                            stream);
    return cub::DeviceRadixSort::SortPairs(storage, bytes, lists.keys, lists.sorted, lists.positions,
                                           lists.indices, lists.count, 0, 32, stream);
  }
};

}  // namespace

Variant cub() { return variant.prepared_by<Sort>({.name = "cub", .idea = ByRadix::name}, prepare<ByRadix>); }

}  // namespace gpuduel::peer::sort

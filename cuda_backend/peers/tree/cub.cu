// No NVIDIA library in the toolkit builds this tree. CUB does the step that every builder needs, and the
// kernels of cuda/tuned do the rest.
#include <cub/device/device_radix_sort.cuh>

#include "algorithms/tree/job.cuh"
#include "peers/support/cub_call.cuh"
#include "primitives/radix_tree.cuh"

namespace gpuduel::peer::tree {
namespace {

using cuda::Span;

__global__ void number_rows(Span<unsigned> rows) {
  const Index row = cuda::thread_index();
  if (row < rows.size) rows[row] = static_cast<unsigned>(row);
}

class CubPairSort {
 public:
  CubPairSort(cuda::Workspace& gpu, Index count)
      : gpu_(gpu),
        rows_(gpu.scratch<unsigned>("rows", {count})),
        call_(gpu, "cub::DeviceRadixSort", [this](void* storage, std::size_t& bytes, cudaStream_t stream) {
          return cub::DeviceRadixSort::SortPairs(storage, bytes, keys_, sorted_, rows_.data(), order_,
                                                 static_cast<std::uint32_t>(rows_.size()), 0, 32, stream);
        }) {}

  void run(Span<const unsigned> keys, Span<unsigned> sorted, Span<unsigned> order) {
    keys_ = keys.data;
    sorted_ = sorted.data;
    order_ = order.data;
    gpu_.launch<number_rows>(cuda::thread_per(rows_.size()), rows_);
    call_.run();
  }

 private:
  cuda::Workspace& gpu_;
  const unsigned* keys_ = nullptr;
  unsigned* sorted_ = nullptr;
  unsigned* order_ = nullptr;
  cuda::Buffer<unsigned> rows_;
  CubCall call_;
};

}  // namespace

Variant cub() {
  return variant.prepared_by<Tree>(
      {.name = "cub", .idea = "cub::DeviceRadixSort in place of the sort of cuda/tuned"},
      cuda::tree::prepare_job<cuda::RadixTreeBuilder<2, CubPairSort>,
                              cuda::RadixTreeBuilder<3, CubPairSort>>);
}

}  // namespace gpuduel::peer::tree

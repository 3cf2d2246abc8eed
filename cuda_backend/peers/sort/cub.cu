#include <cub/device/device_radix_sort.cuh>

#include <gpuduel/algorithms/sort.hpp>

#include "peers/support/cub_call.cuh"

namespace gpuduel::peer::sort {
namespace {

class CubSort final : public Job<Sort> {
 public:
  CubSort(cuda::Workspace& gpu, Index count)
      : unsorted_(gpu.input<std::uint32_t>("keys", {count})),
        sorted_(gpu.output<std::uint32_t>("sorted keys", {count})),
        call_(gpu, "cub::DeviceRadixSort", [this](void* storage, std::size_t& bytes, cudaStream_t stream) {
          return cub::DeviceRadixSort::SortKeys(storage, bytes, unsorted_.data(), sorted_.data(),
                                                static_cast<std::uint32_t>(sorted_.size()), 0, 32, stream);
        }) {}

  void upload(const Input& input) override { unsorted_.upload(input.keys); }
  void compute() override { call_.run(); }
  Output download() override { return {.keys = sorted_.download()}; }

 private:
  cuda::Buffer<std::uint32_t> unsorted_;
  cuda::Buffer<std::uint32_t> sorted_;
  CubCall call_;
};

/// CUB orders NaNs by their bits, and each further type would add much to the time of a build.
std::unique_ptr<AnyJob> prepare(cuda::Workspace& gpu, const Sort::Input& shapes) {
  if (shapes.keys.type() != ElementType::u32 || shapes.indices)
    throw Unsupported("this peer sorts only u32 keys, without --indices");
  return std::make_unique<CubSort>(gpu, shapes.keys.size());
}

}  // namespace

Variant cub() { return variant.prepared_by<Sort>({.name = "cub", .idea = "cub::DeviceRadixSort"}, prepare); }

}  // namespace gpuduel::peer::sort

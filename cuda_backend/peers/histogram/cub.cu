#include <cub/device/device_histogram.cuh>

#include <cmath>
#include <limits>

#include <gpuduel/algorithms/histogram.hpp>

#include "peers/support/cub_call.cuh"

namespace gpuduel::peer::histogram {
namespace {

class CubHistogram final : public Job<Histogram> {
 public:
  CubHistogram(cuda::Workspace& gpu, Index count, int bins, float low, float high)
      : values_(gpu.input<float>("values", {count})),
        counts_(gpu.output<std::uint32_t>("counts", {bins})),
        call_(gpu, "cub::DeviceHistogram", [=, this](void* storage, std::size_t& bytes, cudaStream_t stream) {
          return cub::DeviceHistogram::HistogramEven(storage, bytes, values_.data(), counts_.data(), bins + 1,
                                                     low, high, static_cast<int>(count), stream);
        }) {}

  void upload(const Input& input) override { values_.upload(input.values); }
  void compute() override { call_.run(); }
  Output download() override { return {.counts = counts_.download()}; }

 private:
  cuda::Buffer<float> values_;
  cuda::Buffer<std::uint32_t> counts_;
  CubCall call_;
};

std::unique_ptr<AnyJob> prepare(cuda::Workspace& gpu, const Histogram::Input& shapes) {
  if (shapes.values.type() != ElementType::f32 || shapes.range.empty())
    throw Unsupported("this peer counts only f32 values, within a given --range");
  const auto low = static_cast<float>(shapes.range[0]);
  const auto high = static_cast<float>(shapes.range[1]);
  if (!std::isnormal(high - low) || !std::isnormal(static_cast<float>(shapes.bins) / (high - low)))
    throw Unsupported("CUB's float arithmetic cannot span this range");
  // CUB keeps a copy of the counts for each block, and finds them by an int.
  if (shapes.values.size() > std::numeric_limits<int>::max() / 4 || shapes.bins > 1 << 16)
    throw Unsupported("this peer takes fewer than 2^29 values, and at most 65536 bins");
  return std::make_unique<CubHistogram>(gpu, shapes.values.size(), shapes.bins, low, high);
}

}  // namespace

Variant cub() {
  return variant.prepared_by<Histogram>(
      {.name = "cub", .idea = "cub::DeviceHistogram", .rule = Rule::within_bound}, prepare);
}

}  // namespace gpuduel::peer::histogram

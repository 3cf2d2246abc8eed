#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/convolve/filter.cuh"
#include "algorithms/convolve/list_texture.cuh"
#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::convolve {

/// The textbook kernel, but for how it reads the values.
__global__ void convolve_texture(const __grid_constant__ Filter filter, Texels values, Span<float> sums) {
  const Index i = thread_index();
  if (i >= sums.size) return;
  float sum = 0;
  for (int j = 0; j <= 2 * filter.radius; ++j)
    sum += filter.taps[j] * filter.value_at(values, i + filter.radius - j);
  sums[i] = sum;
}

struct ThroughTexture final : PlainJob<Convolve, Workspace> {
  using PlainJob::PlainJob;

  Filter filter = filter_of(shapes);
  Buffer<float> values = gpu.input<float>("values", {shapes.values.size()});
  Buffer<float> sums = gpu.output<float>("values", {shapes.values.size()});
  ListTexture view{values.span()};

  void upload(const Input& input) override { values.upload(input.values); }

  void compute() override {
    gpu.launch<convolve_texture>(thread_per(sums.size()), filter, view.texels(), sums);
  }

  Output download() override { return {.values = sums.download()}; }
};

Variant texture() { return variant.job<ThroughTexture>({"texture", "the texture units read the values"}); }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::convolve

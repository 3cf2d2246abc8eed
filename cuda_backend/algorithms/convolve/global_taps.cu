#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/convolve/filter.cuh"
#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::convolve {

/// The textbook kernel, but for where it finds the taps.
__global__ void convolve_by_global_taps(const __grid_constant__ Filter filter, Span<const float> taps,
                                        Span<const float> values, Span<float> sums) {
  const Index i = thread_index();
  if (i >= sums.size) return;
  float sum = 0;
  for (int j = 0; j <= 2 * filter.radius; ++j)
    sum += taps[j] * filter.value_at(values, i + filter.radius - j);
  sums[i] = sum;
}

struct GlobalTaps final : PlainJob<Convolve, Workspace> {
  GlobalTaps(Workspace& workspace, const Input& input) : PlainJob(workspace, input) {
    taps.upload(Array<float>(shapes.taps));
  }

  Filter filter = filter_of(shapes);
  Buffer<float> values = gpu.input<float>("values", {shapes.values.size()});
  Buffer<float> sums = gpu.output<float>("values", {shapes.values.size()});
  Buffer<float> taps = gpu.input<float>("taps", {std::ssize(shapes.taps)});

  void upload(const Input& input) override { values.upload(input.values); }

  void compute() override {
    gpu.launch<convolve_by_global_taps>(thread_per(sums.size()), filter, taps, values, sums);
  }

  Output download() override { return {.values = sums.download()}; }
};

Variant global_taps() {
  return variant.job<GlobalTaps>({"global-taps", "the taps lie in global, not constant, memory"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::convolve

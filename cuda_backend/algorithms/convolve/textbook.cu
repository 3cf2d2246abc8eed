#include <gpuduel/algorithms/convolve.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/convolve/filter.cuh"
#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::convolve {

/// One output, which reads all its neighbours from global memory.
__global__ void convolve_values(const __grid_constant__ Filter filter, Span<const float> values,
                                Span<float> sums) {
  const Index i = thread_index();
  if (i >= sums.size) return;
  float sum = 0;
  for (int j = 0; j <= 2 * filter.radius; ++j)
    sum += filter.taps[j] * filter.value_at(values, i + filter.radius - j);
  sums[i] = sum;
}

struct Textbook final : PlainJob<Convolve, Workspace> {
  using PlainJob::PlainJob;

  Filter filter = filter_of(shapes);
  Buffer<float> values = gpu.input<float>("values", {shapes.values.size()});
  Buffer<float> sums = gpu.output<float>("values", {shapes.values.size()});

  void upload(const Input& input) override { values.upload(input.values); }
  void compute() override { gpu.launch<convolve_values>(thread_per(sums.size()), filter, values, sums); }
  Output download() override { return {.values = sums.download()}; }
};

Variant textbook() { return variant.job<Textbook>({"textbook", "a thread for each output"}); }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::convolve

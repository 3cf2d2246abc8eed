#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/cuda.cuh>

#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose {

/// Each thread starts from a value of the source, so a warp reads along a row and writes down a column.
template <class T>
__global__ void scatter_values(Grid<const T> from, Grid<T> to) {
  if (thread_index() >= Index{from.width} * from.height) return;
  const auto index = static_cast<unsigned>(thread_index());
  const auto x = static_cast<int>(index % from.width);
  const auto y = static_cast<int>(index / from.width);
  to(x, y) = from(y, x);
}

template <class T>
struct Scatter final : PlainJob<Transpose, Workspace> {
  using PlainJob::PlainJob;

  Buffer<T> from = gpu.input<T>("grid", shapes.grid.shape());
  Buffer<T> to = gpu.output<T>("grid", {shapes.grid.columns(), shapes.grid.rows()});

  void upload(const Input& input) override { from.upload(input.grid); }
  void compute() override { gpu.launch<scatter_values<T>>(thread_per(from.size()), from, to); }
  Output download() override { return {.grid = to.download()}; }
};

Variant scatter() {
  return variant.job<Scatter>({"scatter", "the writes are uncoalesced, and not the reads"},
                              &Transpose::Input::grid);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose

#include <gpuduel/algorithms/transpose.hpp>
#include <gpuduel/cuda.cuh>

#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose {

/// A warp writes along a row, so it reads down a column: 32 separate transactions for 32 values.
template <class T>
__global__ void transpose_values(Grid<const T> from, Grid<T> to) {
  if (thread_index() >= Index{to.width} * to.height) return;
  const auto index = static_cast<unsigned>(thread_index());
  const auto x = static_cast<int>(index % to.width);
  const auto y = static_cast<int>(index / to.width);
  to(y, x) = from(x, y);
}

template <class T>
struct Textbook final : PlainJob<Transpose, Workspace> {
  using PlainJob::PlainJob;

  Buffer<T> from = gpu.input<T>("grid", shapes.grid.shape());
  Buffer<T> to = gpu.output<T>("grid", {shapes.grid.columns(), shapes.grid.rows()});

  void upload(const Input& input) override { from.upload(input.grid); }
  void compute() override { gpu.launch<transpose_values<T>>(thread_per(to.size()), from, to); }
  Output download() override { return {.grid = to.download()}; }
};

Variant textbook() {
  return variant.job<Textbook>({"textbook", "a thread for each value, with uncoalesced reads"},
                               &Transpose::Input::grid);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::transpose

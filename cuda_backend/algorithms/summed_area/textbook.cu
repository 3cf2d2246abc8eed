#include <gpuduel/algorithms/summed_area.hpp>
#include <gpuduel/cuda.cuh>

#include <type_traits>
#include <vector>

#include "core/plain_job.hpp"
#include "numerics/doubling.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::summed_area {

/// One step of a log-step scan along rows or down columns: each cell takes in one that lies before it.
template <class T>
__global__ void add_earlier_cell(Grid<const T> from, Grid<T> to, int left, int up) {
  const Index cell = thread_index();
  if (cell >= Index{from.width} * from.height) return;
  const auto y = static_cast<int>(static_cast<unsigned>(cell) / from.width);
  const auto x = static_cast<int>(static_cast<unsigned>(cell) % from.width);

  // Signed integers are summed as unsigned ones, which have the same bits and may wrap.
  using Summed = std::conditional_t<std::is_integral_v<T>, unsigned, float>;
  const Summed earlier = x >= left && y >= up ? from(y - up, x - left) : 0;
  to(y, x) = static_cast<T>(earlier + from(y, x));
}

template <class T>
struct Textbook final : PlainJob<SummedArea, Workspace> {
  using PlainJob::PlainJob;

  Buffer<T> grid = gpu.input<T>("grid", shapes.grid.shape());
  Buffer<T> table = gpu.output<T>("table", shapes.grid.shape());
  Buffer<T> spare = gpu.scratch<T>("partial table", shapes.grid.shape());
  std::vector<DoublingStep> steps = doubling_steps(shapes.grid.rows(), shapes.grid.columns());

  void upload(const Input& input) override { grid.upload(input.grid); }

  void compute() override {
    Grid<const T> from = grid;
    for (const DoublingStep& step : steps) {
      const Grid<T> to = step.writes_result ? table : spare;
      gpu.launch<add_earlier_cell<T>>(thread_per(grid.size()), from, to, step.left, step.up);
      from = to;
    }
  }

  Output download() override { return {.table = table.download()}; }
};

Variant textbook() {
  return variant.job<Textbook>({"textbook", "log-step scans along the rows, then down the columns"},
                               &SummedArea::Input::grid);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::summed_area

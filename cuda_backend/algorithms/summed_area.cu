#include <gpuduel/algorithms/summed_area.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/summed_area/tiles.cuh"
#include "numerics/doubling.hpp"
#include "primitives/device_scan.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

// Textbook: log-step scans along the rows, and then down the columns.

template <class Sum>
__global__ void add_earlier_cell(Grid<const Sum> from, Grid<Sum> to, int left, int up) {
  const Index cell = thread_index();
  if (cell >= Index{from.width} * from.height) return;
  const auto y = static_cast<int>(static_cast<unsigned>(cell) / from.width);
  const auto x = static_cast<int>(static_cast<unsigned>(cell) % from.width);
  to(y, x) = (x >= left && y >= up ? from(y - up, x - left) : 0) + from(y, x);
}

template <class Sum>
class LogStepTable {
 public:
  static constexpr Packing packing{};

  LogStepTable(Workspace& gpu, Index height, Index width)
      : gpu_(gpu),
        steps_(doubling_steps(height, width)),
        spare_(gpu.scratch<Sum>("partial table", {height, width})) {}

  void run(Grid<const Sum> grid, Grid<Sum> table) const {
    for (const DoublingStep& step : steps_) {
      const Grid<Sum> target = step.writes_result ? table : spare_.grid();
      gpu_.launch<add_earlier_cell<Sum>>(thread_per(spare_.size()), grid, target, step.left, step.up);
      grid = target;
    }
  }

 private:
  Workspace& gpu_;
  std::vector<DoublingStep> steps_;
  Buffer<Sum> spare_;
};

/// One row or one column would leave the tiles nearly empty, and is a plain scan anyway.
template <class Sum>
class LineTable {
 public:
  static constexpr Packing packing{};

  LineTable(Workspace& gpu, Index height, Index width) : size_(height * width), scan_(gpu, size_) {}
  void run(Grid<const Sum> grid, Grid<Sum> table) const {
    scan_.inclusive({grid.data, size_}, {table.data, size_});
  }

 private:
  Index size_;
  DeviceScan<Add<Sum>> scan_;
};

template <class T, template <class...> class Method>
class TableJob final : public Job<SummedArea> {
 public:
  TableJob(Workspace& gpu, const Shape& shape)
      : grid_(gpu.input<T>("grid", shape, Method<Sum>::packing)),
        table_(gpu.output<T>("table", shape, Method<Sum>::packing)),
        method_(gpu, shape[0], shape[1]) {}

  void upload(const Input& input) override { grid_.upload(input.grid); }
  void compute() override { method_.run(as_sums(grid_.grid()), as_sums(table_.grid())); }
  Output download() override { return {.table = table_.download()}; }

 private:
  /// Signed integers are summed as unsigned ones, which have the same bits and may wrap.
  using Sum = typename Add<T>::Partial;

  static Grid<Sum> as_sums(Grid<T> grid) {
    return {reinterpret_cast<Sum*>(grid.data), grid.width, grid.height, grid.pitch};
  }

  Buffer<T> grid_;
  Buffer<T> table_;
  Method<Sum> method_;
};

template <template <class...> class Method>
std::unique_ptr<AnyJob> prepare(Workspace& gpu, const SummedArea::Input& shapes) {
  return with_32_bit_type(shapes.grid.type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
    return std::make_unique<TableJob<T, Method>>(gpu, shapes.grid.shape());
  });
}

std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const SummedArea::Input& shapes) {
  const bool is_line = shapes.grid.rows() == 1 || shapes.grid.columns() == 1;
  return is_line ? prepare<LineTable>(gpu, shapes) : prepare<SinglePassTable>(gpu, shapes);
}

}  // namespace

void add_summed_area(Registry& registry) {
  const std::string jobs = "cuda_backend/algorithms/summed_area.cu";
  registry.add(variant.prepared_by<SummedArea>(
      {"textbook", "log-step scans along the rows, then down the columns", {jobs}}, prepare<LogStepTable>));
  registry.add(
      variant.prepared_by<SummedArea>({"tuned",
                                       "one pass over tiles, which look back to the left and upwards",
                                       {"cuda_backend/algorithms/summed_area/tiles.cuh", jobs}},
                                      prepare_tuned));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

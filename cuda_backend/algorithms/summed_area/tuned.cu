#include <gpuduel/algorithms/summed_area.hpp>
#include <gpuduel/cuda.cuh>

#include <memory>

#include "algorithms/summed_area/tiles.cuh"
#include "core/plain_job.hpp"
#include "primitives/device_scan.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::summed_area {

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
struct Tuned final : PlainJob<SummedArea, Workspace> {
  using PlainJob::PlainJob;

  /// Signed integers are summed as unsigned ones, which have the same bits and may wrap.
  using Sum = typename Add<T>::Partial;

  Buffer<T> grid = gpu.input<T>("grid", shapes.grid.shape(), Method<Sum>::packing);
  Buffer<T> table = gpu.output<T>("table", shapes.grid.shape(), Method<Sum>::packing);
  Method<Sum> method{gpu, shapes.grid.rows(), shapes.grid.columns()};

  void upload(const Input& input) override { grid.upload(input.grid); }
  void compute() override { method.run(as_sums(grid.grid()), as_sums(table.grid())); }
  Output download() override { return {.table = table.download()}; }

  static Grid<Sum> as_sums(Grid<T> cells) {
    return {reinterpret_cast<Sum*>(cells.data), cells.width, cells.height, cells.pitch};
  }
};

static std::unique_ptr<AnyJob> prepare_tuned(Workspace& gpu, const SummedArea::Input& shapes) {
  return with_32_bit_type(shapes.grid.type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
    if (shapes.grid.rows() == 1 || shapes.grid.columns() == 1)
      return std::make_unique<Tuned<T, LineTable>>(gpu, shapes);
    return std::make_unique<Tuned<T, SinglePassTable>>(gpu, shapes);
  });
}

Variant tuned() {
  return variant.prepared_by<SummedArea>(
      {.name = "tuned",
       .idea = "one pass over tiles, which look back upwards and to the left",
       .rule = Rule::identical},
      prepare_tuned);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::summed_area

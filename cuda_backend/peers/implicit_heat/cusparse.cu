#include "algorithms/implicit_heat/job.cuh"
#include "algorithms/transpose/tiles.cuh"
#include "peers/support/cub_call.cuh"
#include "peers/support/cusparse.hpp"

namespace gpuduel::peer::implicit_heat {

using cuda::Grid;
using cuda::Span;

/// The diagonals have the same layout as the conductivity.
__global__ void write_diagonals(Grid<const float> conductivity, float rate, Span<float> lower,
                                Span<float> middle, Span<float> upper) {
  const Index cell = cuda::thread_index();
  if (cell >= conductivity.pitch * conductivity.height) return;
  const auto line = static_cast<int>(static_cast<unsigned>(cell) / static_cast<unsigned>(conductivity.pitch));
  const auto i = static_cast<int>(cell - line * conductivity.pitch);
  const float l = cuda::implicit_heat::link_after({conductivity, true}, rate, line, i - 1);
  const float r = cuda::implicit_heat::link_after({conductivity, true}, rate, line, i);
  lower[cell] = -l;
  middle[cell] = (1 + l) + r;
  upper[cell] = -r;
}

/// cuSPARSE solves rows, in place, so the columns are transposed.
struct CusparseDiffusion final : cuda::implicit_heat::DiffusionJob {
  using DiffusionJob::DiffusionJob;

  Shape turned_shape{shapes.grid.columns(), shapes.grid.rows()};
  cuda::Buffer<float> turned = gpu.scratch<float>("transposed grid", turned_shape, rgba);
  cuda::Buffer<float> turned_conductivity = gpu.scratch<float>("transposed conductivity", turned_shape, rgba);
  Index cells = std::max(result.span().size, turned.span().size);
  cuda::Buffer<float> lower = gpu.scratch<float>("lower diagonal", {cells});
  cuda::Buffer<float> middle = gpu.scratch<float>("diagonal", {cells});
  cuda::Buffer<float> upper = gpu.scratch<float>("upper diagonal", {cells});
  CusparseTridiagonal rows{gpu, {lower, middle, upper, result}};
  CusparseTridiagonal columns{gpu, {lower, middle, upper, turned}};

  void solve(cuda::implicit_heat::Lines<const float> from) override {
    if (from.grid.data == start.data()) {
      gpu.copy(result.span(), start);
      transpose(conductivity, turned_conductivity);
    }
    if (from.are_rows) {
      solve_rows(rows, conductivity);
    } else {
      transpose(result, turned);
      solve_rows(columns, turned_conductivity);
      transpose(turned, result);
    }
  }

  void solve_rows(const CusparseTridiagonal& solver, const cuda::Buffer<float>& of_cells) {
    gpu.launch<write_diagonals>(cuda::thread_per(of_cells.span().size), of_cells, shapes.rate, lower, middle,
                                upper);
    solver.run();
  }

  void transpose(Grid<const float> from, Grid<float> to) {
    gpu.launch<cuda::transpose::transpose_tiles<float, 1>>(
        {.blocks = cuda::transpose::tile_count(shapes.grid, cuda::warp_size),
         .threads = cuda::transpose::warps * cuda::warp_size},
        from, to);
  }
};

Variant cusparse() {
  return variant.job<CusparseDiffusion>(
      {.name = "cusparse",
       .idea = "cusparseSgtsv2StridedBatch, with transposes for the columns",
       .rule = Rule::within_bound});
}

}  // namespace gpuduel::peer::implicit_heat

// What every CUDA variant has: the three grids, and the steps.
#pragma once

#include <gpuduel/algorithms/implicit_heat.hpp>
#include <gpuduel/cuda.cuh>

#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat {

/// A grid as its rows, or as its columns.
template <class T>
struct Lines {
  Grid<T> grid;
  bool are_rows;

  __host__ __device__ int count() const { return are_rows ? grid.height : grid.width; }
  __host__ __device__ int length() const { return are_rows ? grid.width : grid.height; }
  __device__ T& operator()(int line, int i) const { return are_rows ? grid(line, i) : grid(i, line); }
};

/// Between cells i and i + 1.
__device__ inline float link_after(Lines<const float> conductivity, float rate, int line, int i) {
  if (i < 0 || i + 1 >= conductivity.length()) return 0;
  return rate * fminf(conductivity(line, i), conductivity(line, i + 1));
}

struct DiffusionJob : PlainJob<ImplicitHeat, Workspace> {
  using PlainJob::PlainJob;

  Buffer<float> start = gpu.input<float>("grid", shapes.grid.shape(), rgba);
  Buffer<float> conductivity = gpu.input<float>("conductivity", shapes.grid.shape(), rgba);
  Buffer<float> result = gpu.output<float>("grid", shapes.grid.shape(), rgba);

  /// Solves every row or every column into `result`, which `from` may be.
  virtual void solve(Lines<const float> from) = 0;

  void upload(const Input& input) override {
    start.upload(input.grid);
    conductivity.upload(input.conductivity_or_ones());
  }

  void compute() override {
    if (shapes.steps == 0) gpu.copy(result.span(), start);
    for (int step = 0; step < shapes.steps; ++step) {
      solve({.grid = step == 0 ? start : result, .are_rows = true});
      solve({.grid = result, .are_rows = false});
    }
  }

  Output download() override { return {.grid = result.download()}; }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat

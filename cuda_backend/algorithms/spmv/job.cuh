// The matrix and the two vectors, which the variants and the peer share.
#pragma once

#include <gpuduel/algorithms/spmv.hpp>

#include "core/plain_job.hpp"
#include "primitives/sparse_rows.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::spmv {

struct SpmvJob : PlainJob<Spmv, Workspace> {
  using PlainJob::PlainJob;

  RowBuffers rows{gpu, "matrix", shapes.matrix};
  Buffer<float> weights = gpu.input<float>("matrix: values", {shapes.matrix.entries()});
  Buffer<float> x = gpu.input<float>("x", {shapes.matrix.columns()});
  Buffer<float> y = gpu.output<float>("values", {shapes.matrix.rows()});

  void upload(const Input& input) override {
    rows.upload(input.matrix);
    weights.upload(input.matrix.values());
    x.upload(input.x_or_ones());
  }

  Output download() final { return {.values = y.download()}; }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::spmv

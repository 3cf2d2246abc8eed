// What the variants beyond the textbook share: the matrices, and how blocks are laid over the product.
#pragma once

#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include "core/plain_job.hpp"
#include "primitives/four.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

/// The three matrices of a product, with every row on a 16-byte border.
struct MatmulJob : PlainJob<Matmul, Workspace> {
  using PlainJob::PlainJob;

  Buffer<float> a = gpu.input<float>("a", shapes.a.shape(), rgba);
  Buffer<float> b = gpu.input<float>("b", shapes.b.shape(), rgba);
  Buffer<float> product = gpu.output<float>("product", {shapes.a.rows(), shapes.b.columns()}, rgba);

  void upload(const Input& input) final {
    a.upload(input.a);
    b.upload(input.b);
  }

  Output download() final { return {.product = product.download()}; }
};

using Factor = Grid<const float>;
using Quad = Four<float>;

/// The first row and column of this block's tile of the product. Blocks are numbered along x only, because a
/// launch has at most 65,535 along y.
struct TileCorner {
  int top;
  int left;

  __device__ TileCorner(int product_columns, int rows, int columns) {
    const unsigned across = (product_columns + columns - 1) / columns;
    top = static_cast<int>(blockIdx.x / across) * rows;
    left = static_cast<int>(blockIdx.x % across) * columns;
  }
};

inline Index tile_count(Grid<float> product, int rows, int columns) {
  return ceil_div(product.height, rows) * ceil_div(product.width, columns);
}

__device__ inline float entry_or_zero(Factor matrix, int row, int column) {
  return row < matrix.height && column < matrix.width ? matrix(row, column) : 0;
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul

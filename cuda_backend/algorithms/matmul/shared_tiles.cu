#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/matmul/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

/// A block copies tiles of both factors into shared memory, where `side` threads use each value. Each
/// multiply-add still needs two loads.
template <int side>
__global__ void multiply_shared_tiles(Factor a, Factor b, Grid<float> product) {
  __shared__ float tile_of_a[side][side];
  __shared__ float tile_of_b[side][side];
  const TileCorner corner(product.width, side, side);
  const auto x = static_cast<int>(threadIdx.x);
  const auto y = static_cast<int>(threadIdx.y);
  const int row = corner.top + y;
  const int column = corner.left + x;

  float sum = 0;
  for (int first = 0; first < a.width; first += side) {
    const float of_a = entry_or_zero(a, row, first + x);
    const float of_b = entry_or_zero(b, first + y, column);
    tile_of_a[y][x] = of_a;
    tile_of_b[y][x] = of_b;
    __syncthreads();
#pragma unroll
    for (int term = 0; term < side; ++term) sum = fmaf(tile_of_a[y][term], tile_of_b[term][x], sum);
    __syncthreads();
  }
  if (row < product.height && column < product.width) product(row, column) = sum;
}

struct SharedTiles final : MatmulJob {
  using MatmulJob::MatmulJob;

  void compute() override {
    constexpr int side = 16;
    gpu.launch<multiply_shared_tiles<side>>(
        {.blocks = tile_count(product, side, side), .threads = {side, side}}, a, b, product);
  }
};

Variant shared_tiles() {
  return variant.job<SharedTiles>({"shared-tiles", "a block shares tiles of both factors"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul

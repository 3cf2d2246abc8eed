#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul {

/// One entry. No thread waits for another, and neighbours read neighbouring values of b. Blocks are numbered
/// along x only, because a launch has at most 65,535 along y.
__global__ void multiply_entries(Grid<const float> a, Grid<const float> b, Grid<float> product,
                                 int blocks_across) {
  const int row = blockIdx.x / blocks_across * blockDim.y + threadIdx.y;
  const int column = blockIdx.x % blocks_across * blockDim.x + threadIdx.x;
  if (row >= product.height || column >= product.width) return;
  float sum = 0;
  for (int term = 0; term < a.width; ++term) sum = fmaf(a(row, term), b(term, column), sum);
  product(row, column) = sum;
}

struct Textbook final : PlainJob<Matmul, Workspace> {
  using PlainJob::PlainJob;

  Buffer<float> a = gpu.input<float>("a", shapes.a.shape());
  Buffer<float> b = gpu.input<float>("b", shapes.b.shape());
  Buffer<float> product = gpu.output<float>("product", {shapes.a.rows(), shapes.b.columns()});

  void upload(const Input& input) override {
    a.upload(input.a);
    b.upload(input.b);
  }

  void compute() override {
    const Index across = ceil_div(shapes.b.columns(), 32);
    gpu.launch<multiply_entries>({.blocks = across * ceil_div(shapes.a.rows(), 8), .threads = {32, 8}}, a, b,
                                 product, across);
  }

  Output download() override { return {.product = product.download()}; }
};

Variant textbook() { return variant.job<Textbook>({"textbook", "a thread for each entry"}); }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul

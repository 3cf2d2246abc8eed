#include <gpuduel/algorithms/map.hpp>
#include <gpuduel/cuda.cuh>

#include <vector>

#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::map {

__global__ void map_values(Map::Op op, float scale, Span<const float> a, Span<const float> b,
                           Span<float> values) {
  const Index i = thread_index();
  if (i >= values.size) return;
  if (op == Map::Op::add) values[i] = a[i] + b[i];
  if (op == Map::Op::multiply) values[i] = a[i] * b[i];
  if (op == Map::Op::saxpy) values[i] = scale * a[i] + b[i];
}

template <int threads>
struct Textbook final : PlainJob<Map, Workspace> {
  using PlainJob::PlainJob;

  Buffer<float> a = gpu.input<float>("a", {shapes.a.size()});
  Buffer<float> b = gpu.input<float>("b", {shapes.a.size()});
  Buffer<float> values = gpu.output<float>("values", {shapes.a.size()});

  void upload(const Input& input) override {
    a.upload(input.a);
    b.upload(input.b);
  }

  void compute() override {
    gpu.launch<map_values>({.blocks = ceil_div(values.size(), threads), .threads = threads}, shapes.op,
                           shapes.scale, a, b, values);
  }

  Output download() override { return {.values = values.download()}; }
};

std::vector<Variant> textbook() {
  return {variant.job<Textbook<256>>({"textbook", "a thread for each value"}),
          variant.job<Textbook<32>>({"blocks-of-32", "one warp in each block"}),
          variant.job<Textbook<64>>({"blocks-of-64", "two warps in each block"}),
          variant.job<Textbook<1024>>({"blocks-of-1024", "the largest blocks allowed"})};
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::map

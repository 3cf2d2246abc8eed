#include <gpuduel/algorithms/map.hpp>
#include <gpuduel/cuda.cuh>

#include "core/plain_job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::map {

/// The wider loads keep four times as many bytes in flight.
__global__ void map_quads(Map::Op op, float scale, Span<const float4> a, Span<const float4> b,
                          Span<float4> values) {
  const auto apply = [=](float x, float y) {
    if (op == Map::Op::add) return x + y;
    return op == Map::Op::multiply ? x * y : scale * x + y;
  };
  const Index i = thread_index();
  if (i >= values.size) return;
  const float4 x = a[i];
  const float4 y = b[i];
  values[i] = {apply(x.x, y.x), apply(x.y, y.y), apply(x.z, y.z), apply(x.w, y.w)};
}

struct Tuned final : PlainJob<Map, Workspace> {
  using PlainJob::PlainJob;

  Buffer<float> a = gpu.input<float>("a", {shapes.a.size()}, rgba);
  Buffer<float> b = gpu.input<float>("b", {shapes.a.size()}, rgba);
  Buffer<float> values = gpu.output<float>("values", {shapes.a.size()}, rgba);

  void upload(const Input& input) override {
    a.upload(input.a);
    b.upload(input.b);
  }

  void compute() override {
    gpu.launch<map_quads>(thread_per(ceil_div(values.size(), 4)), shapes.op, shapes.scale,
                          a.span().as<float4>(), b.span().as<float4>(), values.span().as<float4>());
  }

  Output download() override { return {.values = values.download()}; }
};

Variant tuned() { return variant.job<Tuned>({"tuned", "16-byte loads and stores"}); }

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::map

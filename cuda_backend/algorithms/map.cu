#include <gpuduel/algorithms/map.hpp>
#include <gpuduel/cuda.cuh>

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

struct Operation {
  Map::Op op;
  float scale;

  __device__ float operator()(float a, float b) const {
    if (op == Map::Op::add) return a + b;
    return op == Map::Op::multiply ? a * b : scale * a + b;
  }

  __device__ float4 operator()(float4 a, float4 b) const {
    const Operation& apply = *this;
    return {apply(a.x, b.x), apply(a.y, b.y), apply(a.z, b.z), apply(a.w, b.w)};
  }
};

/// An Item is a float or a float4. The wider loads keep four times as many bytes in flight.
template <class Item>
__global__ void map_items(Operation apply, Span<const Item> a, Span<const Item> b, Span<Item> results) {
  const Index i = thread_index();
  if (i < results.size) results[i] = apply(a[i], b[i]);
}

template <class Item, int block_size = 256>
class MapJob final : public Job<Map> {
 public:
  MapJob(Workspace& gpu, const Input& shapes)
      : gpu_(gpu),
        operation_{shapes.op, shapes.scale},
        a_(gpu.input<float>("a", {shapes.a.size()}, packing)),
        b_(gpu.input<float>("b", {shapes.a.size()}, packing)),
        values_(gpu.output<float>("values", {shapes.a.size()}, packing)) {}

  void upload(const Input& input) override {
    a_.upload(input.a);
    b_.upload(input.b);
  }

  void compute() override {
    const Span<Item> results = values_.span().as<Item>();
    gpu_.launch<map_items<Item>>({.blocks = ceil_div(results.size, block_size), .threads = block_size},
                                 operation_, a_.span().as<Item>(), b_.span().as<Item>(), results);
  }

  Output download() override { return {.values = values_.download()}; }

 private:
  static constexpr Packing packing{.channels = sizeof(Item) / 4};

  Workspace& gpu_;
  Operation operation_;
  Buffer<float> a_;
  Buffer<float> b_;
  Buffer<float> values_;
};

}  // namespace

void add_map(Registry& registry) {
  const std::vector<std::string> sources{"cuda_backend/algorithms/map.cu"};
  registry.add(variant.job<MapJob<float>>({"textbook", "a thread for each value", sources}));
  registry.add(variant.job<MapJob<float, 32>>({"blocks-of-32", "one warp in each block", sources}));
  registry.add(variant.job<MapJob<float, 64>>({"blocks-of-64", "two warps in each block", sources}));
  registry.add(variant.job<MapJob<float, 1024>>({"blocks-of-1024", "the largest blocks allowed", sources}));
  registry.add(variant.job<MapJob<float4>>({"tuned", "16-byte loads and stores", sources}));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

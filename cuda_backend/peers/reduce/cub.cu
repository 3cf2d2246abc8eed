#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>

#include "peers/support/cub_call.cuh"
#include "primitives/reduction.cuh"

namespace gpuduel::peer::reduce {
namespace {

/// CUB's own sum.
template <class T, class Partial>
cudaError_t call_cub(cuda::Sum<T>, cuda::Span<T> values, Partial* result, void* storage, std::size_t& bytes,
                     cudaStream_t stream) {
  return cub::DeviceReduce::Sum(storage, bytes, values.data, result, static_cast<std::uint32_t>(values.size),
                                stream);
}

template <class Op>
struct Lift {
  Op op;
  const typename Op::Value* values;

  __device__ typename Op::Partial operator()(std::uint32_t index) const {
    return op.lift(values[index], index);
  }
};

/// CUB's min and max order NaN differently, so the rest go through its general reduction.
template <class Op, class T, class Partial>
cudaError_t call_cub(Op op, cuda::Span<T> values, Partial* result, void* storage, std::size_t& bytes,
                     cudaStream_t stream) {
  const auto lifted =
      thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0), Lift<Op>{op, values.data});
  return cub::DeviceReduce::Reduce(storage, bytes, lifted, result, static_cast<std::uint32_t>(values.size),
                                   op, Partial{Op::identity}, stream);
}

template <class Op>
class CubReduce final : public Job<Reduce> {
 public:
  CubReduce(cuda::Workspace& gpu, Index count, Op op)
      : op_(op),
        values_(gpu.input<typename Op::Value>("values", {count})),
        result_(gpu.output<typename Op::Partial>("value", {1})),
        call_(gpu, "cub::DeviceReduce", [this](void* storage, std::size_t& bytes, cudaStream_t stream) {
          return call_cub(op_, values_.span(), result_.data(), storage, bytes, stream);
        }) {}

  void upload(const Input& input) override { values_.upload(input.values); }
  void compute() override { call_.run(); }
  Output download() override { return {.value = op_.unpack(result_.download()[0])}; }

 private:
  Op op_;
  cuda::Buffer<typename Op::Value> values_;
  cuda::Buffer<typename Op::Partial> result_;
  CubCall call_;
};

std::unique_ptr<AnyJob> prepare(cuda::Workspace& gpu, const Reduce::Input& shapes) {
  return cuda::with_operation(shapes, [&]<class Op>(Op op) {
    return std::make_unique<CubReduce<Op>>(gpu, shapes.values.size(), op);
  });
}

}  // namespace

Variant cub() {
  return variant.prepared_by<Reduce>({.name = "cub", .idea = "cub::DeviceReduce", .rule = Rule::within_bound},
                                     prepare);
}

}  // namespace gpuduel::peer::reduce

#include <cub/device/device_scan.cuh>

#include "algorithms/scan/job.cuh"
#include "peers/support/cub_call.cuh"

namespace gpuduel::peer::scan {
namespace {

/// Signed integers are summed as unsigned ones, which have the same bits and may wrap.
template <class T>
class CubSum {
 public:
  using Summed = typename cuda::Add<T>::Partial;

  CubSum(cuda::Workspace& gpu, Index count, cuda::Add<T>)
      : call_(gpu, "cub::DeviceScan", [this, count](void* storage, std::size_t& bytes, cudaStream_t stream) {
          const auto size = static_cast<std::uint32_t>(count);
          return exclusive_ ? cub::DeviceScan::ExclusiveSum(storage, bytes, from_, to_, size, stream)
                            : cub::DeviceScan::InclusiveSum(storage, bytes, from_, to_, size, stream);
        }) {}

  void run(cuda::Span<const T> from, cuda::Span<T> to, bool is_exclusive) {
    from_ = from.template as<Summed>().data;
    to_ = to.template as<Summed>().data;
    exclusive_ = is_exclusive;
    call_.run();
  }

 private:
  const Summed* from_ = nullptr;
  Summed* to_ = nullptr;
  bool exclusive_ = false;
  CubCall call_;
};

std::unique_ptr<AnyJob> prepare(cuda::Workspace& gpu, const Scan::Input& shapes) {
  if (shapes.op != Scan::Op::sum) throw Unsupported("the CUB peer only sums");
  return with_32_bit_type(shapes.values.type(), [&]<class T>(T) -> std::unique_ptr<AnyJob> {
    return std::make_unique<cuda::ScanJob<cuda::Add<T>, CubSum<T>>>(gpu, shapes, cuda::Add<T>{});
  });
}

}  // namespace

Variant cub() {
  return variant.prepared_by<Scan>({.name = "cub", .idea = "cub::DeviceScan", .rule = Rule::within_bound},
                                   prepare);
}

}  // namespace gpuduel::peer::scan

// The kernel is in a primitive, where other algorithms use it too.
#include "algorithms/scan/job.cuh"
#include "primitives/device_scan.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::scan {

Variant tuned() {
  const auto prepare = [](Workspace& gpu, const Scan::Input& shapes) {
    return with_operation(shapes, [&]<class Op>(Op op) {
      return std::make_unique<ScanJob<Op, DeviceScan<Op>>>(gpu, shapes, op);
    });
  };
  return variant.prepared_by<Scan>(
      {.name = "tuned", .idea = "one pass, with a look-back in a fixed order", .rule = Rule::identical},
      prepare);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::scan

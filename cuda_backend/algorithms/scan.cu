#include <gpuduel/algorithms/scan.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/scan/job.cuh"
#include "primitives/device_scan.cuh"
#include "primitives/log_step_scan.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

void add_scan(Registry& registry) {
  registry.add(variant.prepared_by<Scan>(
      {"textbook", "log n launches, each over all the values", {"cuda_backend/primitives/log_step_scan.cuh"}},
      prepare_scan<LogStepScan>));
  registry.add(variant.prepared_by<Scan>(
      {"tuned",
       "one pass, with a look-back in a fixed order",
       {"cuda_backend/primitives/device_scan.cuh", "cuda_backend/primitives/look_back.cuh",
        "cuda_backend/primitives/block_scan.cuh", "cuda_backend/primitives/stretch.cuh"}},
      prepare_scan<DeviceScan>));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

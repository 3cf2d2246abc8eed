#include <gpuduel/algorithms/scan.hpp>
#include <gpuduel/cuda.cuh>

#include "algorithms/scan_job.cuh"
#include "parts/device_scan.cuh"
#include "parts/log_step_scan.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

void add_scan(Registry& registry) {
  registry.add(variant.prepared_by<Scan>(
      {"textbook", "log n launches, each over all the values", {"cuda_backend/parts/log_step_scan.cuh"}},
      prepare_scan<LogStepScan>));
  registry.add(
      variant.prepared_by<Scan>({"tuned",
                                 "one pass, with a look-back in a fixed order",
                                 {"cuda_backend/parts/device_scan.cuh", "cuda_backend/parts/look_back.cuh",
                                  "cuda_backend/parts/block_scan.cuh", "cuda_backend/parts/stretch.cuh"}},
                                prepare_scan<DeviceScan>));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

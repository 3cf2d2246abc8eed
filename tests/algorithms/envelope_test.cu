#include "algorithms/envelope/culled.cuh"
#include "envelope_kernels.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

Variant always_culling() {
  return variant.prepared_by<Envelope>({.name = "always-culling"}, envelope::culled_job);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

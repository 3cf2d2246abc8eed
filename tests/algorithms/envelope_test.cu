#include "algorithms/envelope/culled.cuh"
#include "envelope_kernels.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

Variant always_culling() {
  return variant.prepared_by<Envelope>(
      {.name = "always-culling"}, [](Workspace& gpu, const Envelope::Input& shapes) {
        constexpr Index tiles_per_launch = 2;  // So that a level of more than eight rows takes several.
        return envelope::culled_job(gpu, shapes, tiles_per_launch);
      });
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

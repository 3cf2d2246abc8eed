// Picks the job that culls for a family and a side.
#pragma once

#include <memory>

#include "algorithms/envelope/culled_extremes.cuh"
#include "algorithms/envelope/culled_level.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope {

template <template <Family> class Culled>
std::unique_ptr<AnyJob> job_for_family(Workspace& gpu, const Envelope::Input& shapes) {
  if (family_of(shapes) == Family::plane) return std::make_unique<Culled<Family::plane>>(gpu, shapes);
  return std::make_unique<Culled<Family::distance>>(gpu, shapes);
}

inline std::unique_ptr<AnyJob> culled_job(Workspace& gpu, const Envelope::Input& shapes) {
  if (shapes.side == Side::level) return job_for_family<CulledLevel>(gpu, shapes);
  return job_for_family<CulledExtremes>(gpu, shapes);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope

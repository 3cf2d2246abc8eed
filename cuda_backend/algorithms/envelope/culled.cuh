// Picks the job that culls for a family and a side.
#pragma once

#include <memory>

#include "algorithms/envelope/culled_extremes.cuh"
#include "algorithms/envelope/culled_level.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope {

template <template <Family> class Culled, class... Others>
std::unique_ptr<AnyJob> job_for_family(Workspace& gpu, const Envelope::Input& shapes, Others... others) {
  if (family_of(shapes) == Family::plane)
    return std::make_unique<Culled<Family::plane>>(gpu, shapes, others...);
  return std::make_unique<Culled<Family::distance>>(gpu, shapes, others...);
}

/// A level's tile reads every function dozens of times, so a launch takes only about `tiles_per_launch`.
inline std::unique_ptr<AnyJob> culled_job(Workspace& gpu, const Envelope::Input& shapes,
                                          Index tiles_per_launch) {
  if (shapes.side == Side::level) return job_for_family<CulledLevel>(gpu, shapes, tiles_per_launch);
  return job_for_family<CulledExtremes>(gpu, shapes);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::envelope

// Picks the job that culls for a side.
#pragma once

#include <memory>

#include "algorithms/envelope/culled_extremes.hpp"
#include "algorithms/envelope/culled_level.hpp"

namespace gpuduel::gl::envelope {

inline std::unique_ptr<AnyJob> culled_job(Workspace& gpu, const Envelope::Input& shapes) {
  if (shapes.side == Envelope::Side::level) return std::make_unique<CulledLevel>(gpu, shapes);
  return std::make_unique<CulledExtremes>(gpu, shapes);
}

}  // namespace gpuduel::gl::envelope

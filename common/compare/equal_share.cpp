#include "compare/equal_share.hpp"

#include <algorithm>
#include <cmath>

namespace gpuduel {

std::optional<EqualShare> find_unequal_share(const BackendRecord& gl, const BackendRecord& cuda) {
  if (reason_against_ratio(gl, cuda) || !gl.ceilings || !cuda.ceilings || !cuda.device) return {};
  // Arithmetic scales with the multiprocessors, and both languages come close to its peak. Memory does
  // neither.
  const double reach = gl.ceilings->arithmetic / cuda.ceilings->arithmetic;
  const bool is_unequal = reach > 0 && reach < 0.5;
  if (!is_unequal) return {};
  // A shader falls a little short of the peak, so this rounds up, but for a margin of noise.
  const int all = cuda.device->multiprocessors;
  return EqualShare{.gl_multiprocessors = std::max(1, static_cast<int>(std::ceil(reach * all - 0.1))),
                    .all_multiprocessors = all};
}

std::shared_ptr<Device> hold_to_share(Device& cuda, EqualShare& share) {
  try {
    std::shared_ptr<Device> held = cuda.share(share.gl_multiprocessors);
    share.ceilings = measure_ceilings(*held);
    share.held_multiprocessors = held->info().multiprocessors;
    return held;
  } catch (const Error& error) {
    share.problem = error.what();
    return nullptr;
  }
}

}  // namespace gpuduel

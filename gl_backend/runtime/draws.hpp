#pragma once

#include <vector>

#include <gpuduel/gl/pass.hpp>

namespace gpuduel::gl {

/// Invocations times turns in one draw: under a second even on a small GPU, whose watchdog allows about two.
inline constexpr Index turns_per_draw = Index{1} << 28;

/// A part of a pass: some of its points, or some of its instances over a part of its region.
struct Draw {
  Region region;
  Index first = 0;
  Index count = 1;
  /// Of all its invocations together.
  Index turns = 0;
};

/// Cuts a pass into draws of bounded work. Each texel meets its instances in order.
std::vector<Draw> cut_into_draws(const Pass& pass, const Region& region, Index most_turns = turns_per_draw);

}  // namespace gpuduel::gl

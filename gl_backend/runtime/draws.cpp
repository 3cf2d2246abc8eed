#include "runtime/draws.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

namespace gpuduel::gl {

std::vector<Draw> cut_into_draws(const Pass& pass, const Region& region, Index most_turns) {
  if (pass.turns > max_turns) {
    throw std::logic_error(
        fmt::format("a pass of {} turns must be split: the limit is {}", pass.turns, max_turns));
  }
  const Index total = pass.points.value_or(pass.instances);
  if (total > std::numeric_limits<int>::max())
    throw Unsupported("OpenGL draws fewer than 2^31 points or instances");
  if (region.width <= 0 || region.height <= 0) return {};

  // A point costs the rasteriser about as much as this many turns.
  const Index turns = std::max<Index>(pass.turns, pass.points ? 16 : 1);
  const Index invocations = most_turns / turns;
  const auto across =
      static_cast<int>(pass.points ? region.width : std::min<Index>(region.width, invocations));
  const auto down =
      static_cast<int>(pass.points ? region.height : std::min<Index>(region.height, invocations / across));
  const Index batch = pass.points ? invocations : invocations / (Index{across} * down);

  std::vector<Draw> draws;
  for (int y = 0; y < region.height; y += down) {
    for (int x = 0; x < region.width; x += across) {
      const Region part{region.x + x, region.y + y, std::min(across, region.width - x),
                        std::min(down, region.height - y)};
      const Index turns_of_one = pass.points ? turns : turns * part.width * part.height;
      for (Index first = 0; first < total; first += batch) {
        const Index count = std::min(batch, total - first);
        draws.push_back({part, first, count, count * turns_of_one});
      }
    }
  }
  return draws;
}

}  // namespace gpuduel::gl

#include "algorithms/nbody/bodies.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/error.hpp>
#include <gpuduel/reference.hpp>

#include "geometry/frame.hpp"
#include "geometry/radix_tree.hpp"

namespace gpuduel {
namespace {

Placement placement_of(const Array<double>& points) {
  const Bounds box = box_of(points);
  return {box, box};
}

double largest_size_of(const Array<double>& masses) {
  double largest = 0;
  for (const double mass : masses) largest = std::max(largest, std::abs(mass));
  return largest;
}

}  // namespace

void require_placeable(const NBody::Input& input) {
  const Index count = input.points.rows();
  if (input.points.size() == 0) throw InputError("there are no bodies");
  if (count > most_tree_points) throw InputError("there may be at most 2^29 bodies");
  if (input.masses.size() != 0 && input.masses.size() != count) {
    throw InputError(fmt::format("there are {} bodies, so --masses must have as many values, not {}", count,
                                 input.masses.size()));
  }
  require_fitting_reach(placement_of(input.points).reach);
  const double largest = largest_size_of(input.masses);
  if (largest > 1e200 || (largest > 0 && largest < 1e-200))
    throw InputError("the largest mass must be between 1e-200 and 1e200 in size; rescale the masses");
}

PlacedBodies::PlacedBodies(const NBody::Input& input) {
  const FloatMode same_for_every_caller(Subnormals::flush);
  const Placement placement = placement_of(input.points);
  std::vector<double> coordinates;
  coordinates.reserve(input.points.size());
  placement.append(input.points, coordinates);
  const double largest = largest_size_of(input.masses);
  const double mass_unit = largest == 0 ? 1 : std::ldexp(1.0, std::ilogb(largest));

  std::vector<float> placed(4 * input.points.rows());
  parallel_for(input.points.rows(), 20, [&](Index begin, Index end) {
    for (Index body = begin; body < end; ++body) {
      for (const Index axis : {0, 1})
        placed[4 * body + axis] =
            static_cast<float>(std::rint(coordinates[2 * body + axis] * 0x1p25) * 0x1p-25);
      const double mass = input.masses.size() == 0 ? 1 : input.masses[body];
      placed[4 * body + 2] = std::abs(mass) < largest * 0x1p-64 ? 0 : static_cast<float>(mass / mass_unit);
    }
  });
  words = std::move(placed);
  unscale = mass_unit * placement.scale;
}

NBody::Output field_in_input_units(const Array<float>& placed_field, double unscale) {
  std::vector<double> field(placed_field.size());
  std::ranges::transform(placed_field, field.begin(), [unscale](float value) { return value * unscale; });
  return {.field = {{placed_field.size() / 2, 2}, std::move(field)}};
}

}  // namespace gpuduel

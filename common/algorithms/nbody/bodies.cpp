#include "algorithms/nbody/bodies.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include <fmt/format.h>

#include <gpuduel/error.hpp>
#include <gpuduel/reference.hpp>

#include "core/blank_array.hpp"
#include "core/count_and_noun.hpp"
#include "geometry/frame.hpp"
#include "geometry/radix_tree.hpp"

namespace gpuduel {
namespace {

Placement placement_of(const Array<double>& points) {
  const Box3 box = Box3::around(points);
  return {box, box};
}

double largest_size_of(const Array<double>& masses) {
  double largest = 0;
  std::mutex joining;
  parallel_for(masses.size(), 4, [&](Index begin, Index end) {
    double part = 0;
    for (const double mass : masses.values().subspan(begin, end - begin))
      part = std::max(part, std::abs(mass));
    const std::scoped_lock lock(joining);
    largest = std::max(largest, part);
  });
  return largest;
}

}  // namespace

void require_placeable(const NBody::Input& input) {
  const Index count = input.points.rows();
  if (input.points.size() == 0) throw InputError("there are no bodies");
  if (count > most_tree_points) throw InputError("there may be at most 2^29 bodies");
  if (input.masses.size() != 0 && input.masses.size() != count) {
    throw InputError(fmt::format("the input has {}, so --masses must have as many values, not {}",
                                 count_and_noun(count, "body", "bodies"), input.masses.size()));
  }
  require_fitting_reach(placement_of(input.points).reach);
  const double largest = largest_size_of(input.masses);
  if (largest > 1e200 || (largest > 0 && largest < 1e-200))
    throw InputError("the largest mass must be between 1e-200 and 1e200 in size; rescale the masses");
}

PlacedBodies::PlacedBodies(const NBody::Input& input) {
  const FloatMode same_for_every_caller(Subnormals::flush);
  const Placement placement = placement_of(input.points);
  const double largest = largest_size_of(input.masses);
  const double mass_unit = largest == 0 ? 1 : std::ldexp(1.0, std::ilogb(largest));
  const auto on_grid = [](double value) { return static_cast<float>(std::rint(value * 0x1p25) * 0x1p-25); };

  const BlankArray blank(ElementType::f32, {4 * input.points.rows()});
  const std::span<float> placed = blank.values<float>();
  parallel_for(input.points.rows(), 20, [&](Index begin, Index end) {
    for (Index body = begin; body < end; ++body) {
      const Point3 place = placement.place(Point3{input.points[2 * body], input.points[2 * body + 1], 0});
      const double mass = input.masses.size() == 0 ? 1 : input.masses[body];
      placed[4 * body] = on_grid(place.x);
      placed[4 * body + 1] = on_grid(place.y);
      placed[4 * body + 2] = std::abs(mass) < largest * 0x1p-64 ? 0 : static_cast<float>(mass / mass_unit);
      placed[4 * body + 3] = 0;
    }
  });
  words = blank.filled().as<float>();
  unscale = mass_unit * placement.scale;
}

NBody::Output field_in_input_units(const Array<float>& placed_field, double unscale) {
  const BlankArray field(ElementType::f64, {placed_field.size() / 2, 2});
  const std::span<double> values = field.values<double>();
  parallel_for(placed_field.size(), 4, [&](Index begin, Index end) {
    std::transform(placed_field.begin() + begin, placed_field.begin() + end, values.begin() + begin,
                   [unscale](float value) { return value * unscale; });
  });
  return {.field = field.filled().as<double>()};
}

}  // namespace gpuduel

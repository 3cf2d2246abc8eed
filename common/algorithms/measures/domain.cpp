// Where a search looks: the frame of its coordinates, and what a cell of each kind of domain stands for.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "algorithms/measures/measure.hpp"
#include "numerics/rounding.hpp"

namespace gpuduel::measure {
namespace {

Box3 box_of_all(const Description& measure, const Input& input) {
  const Box3 box = Box3::around(input.points);
  return measure.takes_two_sets ? Box3::around(box, Box3::around(input.others)) : box;
}

Box3 grown(const Box3& box, int dimensions) {
  const double by = box.longest_side();
  const Point margin{.x = by, .y = by, .z = dimensions == 3 ? by : 0};
  return {box.low - margin, box.high + margin};
}

std::optional<Box3> bounds_of(const Input& input) {
  if (!input.bounds) return {};
  Box3 bounds(*input.bounds);
  if (input.z_bounds) {
    bounds.low.z = input.z_bounds->front();
    bounds.high.z = input.z_bounds->back();
  }
  return bounds;
}

Placement placement_for(const Description& measure, const Input& input, const Box3& box) {
  if (!measure.seeks_centre()) return {box, box};
  return {box, Box3::around(box, bounds_of(input).value_or(grown(box, dimensions_of(input))))};
}

}  // namespace

Frame::Frame(const Description& measure, const Input& input)
    : Frame(measure, input, box_of_all(measure, input)) {}

Frame::Frame(const Description& measure, const Input& input, const Box3& original)
    : family(measure.family()),
      dimensions(dimensions_of(input)),
      first_count(input.points.rows()),
      count(measure.point_count(input)),
      placement(placement_for(measure, input, original)),
      box(placement.place(original)),
      unscale(std::pow(placement.scale, measure.unit == Unit::area_or_volume ? -dimensions : -1)) {
  if (measure.seeks_centre()) {
    domain = input.bounds ? placement.place(*bounds_of(input)) : grown(box, dimensions);
  } else if (dimensions == 2) {
    domain = {{}, {.x = 2 * std::numbers::pi * measure.turn}};
  } else if (measure.unit == Unit::area_or_volume) {
    // Every rotation is one of these, followed by one of the 24 that leave a box as it is.
    constexpr double most = std::numbers::sqrt2 - 1;
    domain = {{-most, -most, -most}, {most, most, most}};
  } else {
    domain = {{-1, -1, 0}, {1, 1, 0}};
    faces = static_cast<int>(6 * measure.turn);
  }
  // Points that all coincide have no size of their own.
  const double side = (box.longest_side() == 0 && measure.seeks_centre() ? domain : box).longest_side();
  allowed_gap = input.tolerance * side;
  if (measure.unit == Unit::area_or_volume) allowed_gap *= std::pow(side, dimensions - 1);
  if (measure.unit == Unit::sum) allowed_gap *= static_cast<double>(count);
}

Point Frame::place_of(Point cell) const {
  if (family == Family::distance) return cell;
  if (dimensions == 2) return {.x = std::cos(cell.x), .y = std::sin(cell.x)};
  if (faces == 0) return axes_of(cell).front();
  const auto face = static_cast<int>(cell.z);
  Point on_cube;
  on_cube[face % 3] = face < 3 ? 1 : -1;
  on_cube[(face + 1) % 3] = cell.x;
  on_cube[(face + 2) % 3] = cell.y;
  return normalised(on_cube);
}

Point Frame::cell_of(Point where) const {
  if (family == Family::distance) return placement.place(where);
  if (dimensions == 2) return {.x = std::atan2(where.y, where.x)};
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int each) { return std::abs(where[each]); });
  const Point on_cube = (1 / std::abs(where[axis])) * where;
  return {
      .x = on_cube[(axis + 1) % 3], .y = on_cube[(axis + 2) % 3], .z = axis + (where[axis] < 0 ? 3.0 : 0.0)};
}

Axes Frame::axes_of(Point cell) const {
  if (dimensions == 2) {
    const Point along = place_of(cell);
    return {along, {.x = -along.y, .y = along.x}, {.z = 1}};
  }
  const auto turned = [&](Point axis) {
    const Point aside = cross(cell, axis);
    return axis + 2 / (1 + dot(cell, cell)) * (aside + cross(cell, aside));
  };
  return {turned({.x = 1}), turned({.y = 1}), turned({.z = 1})};
}

double Frame::reach_from(Point centre) const {
  const Point back = centre - box.low;
  const Point ahead = box.high - centre;
  return length(Point{std::max(back.x, ahead.x), std::max(back.y, ahead.y), std::max(back.z, ahead.z)});
}

Cell cell_at(const Frame& frame, Point centre, Point half) {
  const double reach = frame.reach_from(frame.family == Family::distance ? centre : Point{});
  const double radius = length(half);
  const double underflow = std::min(4e-15, 2 * reach);
  // docs/algorithms/measures.md counts them.
  const double roundings_in_a_value = frame.dimensions == 3 ? 6 : 5;
  const double roundings_in_a_sum = float_run + (frame.dimensions == 3 ? 18 : 16);
  return {.dimensions = frame.dimensions,
          .radius = radius,
          .diagonal = length(frame.box.sides()),
          .value_error = roundings_in_a_value * unit_roundoff * reach + underflow,
          .sum_error = static_cast<double>(frame.count) *
                       (roundings_in_a_sum * unit_roundoff * (reach + 4 * radius) + underflow)};
}

}  // namespace gpuduel::measure

// The points from three sides, with the figure that was found.
#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "algorithms/measures/reference.hpp"
#include "geometry/projections.hpp"

namespace gpuduel::measure {
namespace {

Projections with_sets(const Input& input, const Box3& figure,
                      const std::vector<std::string>& axis_names = {}) {
  const bool has_others = input.others.size() > 0;
  const Box3 seen = Box3::around(figure, Box3::around(input.points));
  Projections views(has_others ? Box3::around(seen, Box3::around(input.others)) : seen, axis_names);
  views.add_points(input.points, Projections::first_set, has_others ? "first set" : "points");
  if (has_others) views.add_points(input.others, Projections::second_set, "second set");
  return views;
}

/// The points' coordinates along these axes, counted from `origin`.
Array<double> measured_along(const Axes& axes, Point origin, const Array<double>& points) {
  std::vector<double> coordinates;
  for (Index row = 0; points.size() > 0 && row < points.rows(); ++row) {
    for (const Point& axis : axes) coordinates.push_back(dot(Point::of_row(points, row) - origin, axis));
  }
  return {{std::ssize(coordinates) / 3, 3}, std::move(coordinates)};
}

Picture draw_pair(const Input& input, Point direction, const std::string& title) {
  const Point origin = Point::of_row(input.points, 0);
  const auto along = [&](Point point) { return dot(point - origin, direction); };
  std::vector<Point> ends{origin, origin};
  for (Index row = 0; row < input.points.rows(); ++row) {
    const Point point = Point::of_row(input.points, row);
    if (along(point) < along(ends.front())) ends.front() = point;
    if (along(point) > along(ends.back())) ends.back() = point;
  }
  Projections views = with_sets(input, {origin, origin});
  views.mark_lines(ends);
  views.mark_dots(ends);
  return views.finish(title, "farthest pair");
}

/// A slab shows only edge on, so the points are turned until the direction is upwards in two panels.
Picture draw_slab(const Input& input, Point origin, Point direction, const std::string& title) {
  const Point across =
      normalised(cross(direction, std::abs(direction.x) < 0.5 ? Point{.x = 1} : Point{.y = 1}));
  const Axes axes{across, cross(direction, across), direction};
  const Input turned{measured_along(axes, origin, input.points), measured_along(axes, origin, input.others)};
  const Box3 first = Box3::around(turned.points);
  const Box3 second = turned.others.size() > 0 ? Box3::around(turned.others) : first;
  const auto [low, high] = Box3::around(first, second);
  Projections views = with_sets(turned, first, {"across", "across, at a right angle", "along the direction"});
  for (const double z : {second.low.z, first.high.z})
    views.mark_lines(
        {{low.x, low.y, z}, {high.x, low.y, z}, {high.x, high.y, z}, {low.x, high.y, z}, {low.x, low.y, z}});
  return views.finish(title, "the two planes");
}

Picture draw_box(const Input& input, Point origin, const Axes& axes, const std::string& title) {
  const Box3 spans = Box3::around(measured_along(axes, origin, input.points));
  std::vector<Point> corners(8, origin);
  Box3 seen(origin, origin);
  for (int corner = 0; corner < 8; ++corner) {
    Point& at = corners[corner];
    for (int axis = 0; axis < 3; ++axis)
      at = at + (corner >> axis & 1 ? spans.high : spans.low)[axis] * axes.at(axis);
    seen = Box3::around(seen, {at, at});
  }
  Projections views = with_sets(input, seen);
  for (int corner = 0; corner < 8; ++corner) {
    for (const int step : {1, 2, 4}) {
      if ((corner & step) == 0) views.mark_lines({corners[corner], corners[corner + step]});
    }
  }
  return views.finish(title, "box");
}

/// The radii rise, and there may be none.
Picture draw_spheres(const Input& input, Point centre, const std::vector<double>& radii,
                     const std::string& title) {
  const Point reach = (radii.empty() ? 0 : radii.back()) * Point{1, 1, 1};
  Projections views = with_sets(input, {centre - reach, centre + reach});
  for (const double radius : radii) views.mark_sphere(centre, radius);
  views.mark_dots({centre});
  return views.finish(title, std::array{"centre", "sphere", "shell"}.at(radii.size()));
}

}  // namespace

Picture draw_in_3d(const Description& measure, const Input& input, const Output& output) {
  Reference reference(measure, input);
  const Frame& frame = reference.frame();
  const Point where = Point::of(output.where.values());
  const std::string title = fmt::format("{} {:.6g}", measure.name, output.value);
  if (measure.figure == Figure::pair) return draw_pair(input, where, title);
  if (measure.figure == Figure::strip) return draw_slab(input, frame.placement.centre, where, title);
  if (measure.figure == Figure::box)
    return draw_box(input, frame.placement.centre, axes_in(*output.axes), title);

  const Reading at = reference.read({frame.cell_of(where)}, 0).front();
  std::vector<double> radii;
  if (measure.figure == Figure::ring && measure.unit == Unit::length) radii.push_back(at.low * frame.unscale);
  if (measure.figure != Figure::centre) radii.push_back(at.high * frame.unscale);
  return draw_spheres(input, where, radii, title);
}

}  // namespace gpuduel::measure

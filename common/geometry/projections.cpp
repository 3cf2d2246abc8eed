#include "geometry/projections.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gpuduel {
namespace {

constexpr int panel_side = 400;
constexpr int panel_step = panel_side + 90;

/// Of each panel: the axis to the right, and the one upwards.
constexpr int shown_axes[3][2] = {{0, 1}, {0, 2}, {1, 2}};

}  // namespace

Projections::Projections(const Box3& seen, const std::vector<std::string>& axis_names)
    : picture_(2 * panel_step + panel_side, panel_side),
      middle_(seen.centre()),
      half_side_(seen.longest_side() > 0 ? 0.55 * seen.longest_side()
                                         : std::max(1.0, length(middle_) / 1024)) {
  const auto axis = [&](int number) {
    Annotations::Axis made{.from = middle_[number] - half_side_, .to = middle_[number] + half_side_};
    made.name = axis_names.empty() ? std::string(1, "xyz"[number]) : axis_names.at(number);
    if (axis_names.empty()) made.column = number;
    return made;
  };
  for (int panel = 0; panel < 3; ++panel) {
    const double left = panel * panel_step;
    picture_.annotations.panels.push_back({.x = axis(shown_axes[panel][0]),
                                           .y = axis(shown_axes[panel][1]),
                                           .top_left = {.x = left},
                                           .bottom_right = {.x = left + panel_side, .y = panel_side}});
    for (int y = 0; y < panel_side; ++y) {
      for (int x = 0; x < panel_side; ++x) picture_.set(panel * panel_step + x, y, {240, 240, 240});
    }
  }
}

Pixel Projections::pixel_in(int panel, Point3 point) const {
  const Point3 offset = panel_side / (2 * half_side_) * (point - middle_);
  return {.x = panel * panel_step + panel_side / 2.0 + offset[shown_axes[panel][0]],
          .y = panel_side / 2.0 - offset[shown_axes[panel][1]]};
}

void Projections::add_points(const Array<double>& points, Colour colour, const std::string& name) {
  const double radius =
      std::clamp(panel_side / 8.0 / std::sqrt(static_cast<double>(points.rows())), 0.5, 3.0);
  for (Index row = 0; row < points.rows(); ++row) {
    for (int panel = 0; panel < 3; ++panel)
      picture_.draw_dot(pixel_in(panel, Point3::of_row(points, row)), radius, colour);
  }
  picture_.annotations.legend.push_back({.colour = colour, .text = name});
}

void Projections::mark_in_each_panel(Annotations::Mark mark, const std::vector<Point3>& points) {
  for (int panel = 0; panel < 3; ++panel) {
    mark.points.clear();
    for (const Point3& point : points) mark.points.push_back(pixel_in(panel, point));
    picture_.mark(mark);
  }
}

void Projections::mark_dots(const std::vector<Point3>& points) { mark_in_each_panel({}, points); }

void Projections::mark_lines(const std::vector<Point3>& through) {
  mark_in_each_panel({.kind = Annotations::Mark::Kind::lines}, through);
}

void Projections::mark_sphere(Point3 centre, double radius) {
  mark_in_each_panel(
      {.kind = Annotations::Mark::Kind::circle, .radius = radius * panel_side / (2 * half_side_)}, {centre});
}

Picture Projections::finish(const std::string& title, const std::string& marked) {
  using enum Annotations::LegendEntry::Symbol;
  const bool has_lines = std::ranges::any_of(picture_.annotations.marks, [](const Annotations::Mark& mark) {
    return mark.kind != Annotations::Mark::Kind::dot;
  });
  picture_.annotations.title = title;
  picture_.annotations.legend.push_back(
      {.colour = Annotations::Mark{}.colour, .text = marked, .symbol = has_lines ? line : dot});
  return std::move(picture_);
}

}  // namespace gpuduel

#include "algorithms/nbody/picture.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "geometry/frame.hpp"

namespace gpuduel {
namespace {

double strength_at(const Array<double>& field, Index body) {
  return std::hypot(field(body, 0), field(body, 1));
}

/// A shaft from `tail` along `step`, and the two strokes of its head.
std::vector<Pixel> arrow_from(Pixel tail, Pixel step) {
  const Pixel tip{tail.x + step.x, tail.y + step.y};
  const auto barb = [&](double side) {
    return Pixel{tip.x - 0.3 * step.x + side * step.y, tip.y - 0.3 * step.y - side * step.x};
  };
  return {tail, tip, barb(0.15), tip, barb(-0.15)};
}

}  // namespace

std::string describe_field(const NBody::Output& output) {
  const Array<double>& field = output.field;
  Index strongest = 0;
  for (Index body = 1; body < field.rows(); ++body) {
    if (strength_at(field, body) > strength_at(field, strongest)) strongest = body;
  }
  return fmt::format("{} {}; the strongest field is {:.6g}, at body {}", field.rows(),
                     field.rows() == 1 ? "body" : "bodies", strength_at(field, strongest), strongest);
}

Picture draw_field(const NBody::Input& input, const NBody::Output& output) {
  constexpr Colour body_colour{.red = 90, .green = 90, .blue = 90};
  constexpr Colour arrow_colour{.red = 213, .green = 94, .blue = 0};
  constexpr double spacing = 32;

  // A square view, so that the arrows keep their directions.
  const Bounds box = bounds_for(input.points, {});
  const double half = std::max(box.width(), box.height()) / 2;
  const double x = (box.x0 + box.x1) / 2;
  const double y = (box.y0 + box.y1) / 2;
  const Bounds view{.x0 = x - half, .y0 = y - half, .x1 = x + half, .y1 = y + half};
  Picture picture(768, 768);
  picture.annotations = {
      .title = describe_field(output),
      .panels = {panel_of(view)},
      .legend = {{body_colour, "bodies"},
                 {arrow_colour, "field; longer is stronger", Annotations::LegendEntry::Symbol::line}}};
  draw_points(input.points, view, picture, body_colour);

  const auto pixel_at = [&](Index body) {
    return pixel_of(input.points(body, 0), input.points(body, 1), view, picture);
  };
  std::map<std::pair<double, double>, Index> first_in_square;
  std::vector<double> strengths;
  for (Index body = 0; body < input.points.rows(); ++body) {
    const double strength = strength_at(output.field, body);
    const std::pair square{std::floor(pixel_at(body).x / spacing), std::floor(pixel_at(body).y / spacing)};
    if (std::isnormal(strength) && first_in_square.try_emplace(square, body).second)
      strengths.push_back(strength);
  }
  std::ranges::sort(strengths);

  // A close pair pulls without limit, so an arrow of the median strength has half of the greatest length.
  for (const auto& [square, body] : first_in_square) {
    const double scale = spacing / (strength_at(output.field, body) + strengths[strengths.size() / 2]);
    picture.mark({.kind = Annotations::Mark::Kind::lines,
                  .points = arrow_from(pixel_at(body),
                                       {scale * output.field(body, 0), -scale * output.field(body, 1)}),
                  .colour = arrow_colour});
  }
  return picture;
}

}  // namespace gpuduel

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "algorithms/measures/reference.hpp"

namespace gpuduel::measure {
namespace {

constexpr int side = 768;
using Mark = Annotations::Mark;

constexpr Colour white{.red = 255, .green = 255, .blue = 255};

/// A square around the points and the centre that was found, in the frame's coordinates.
Bounds view_of(const Frame& frame, Point centre) {
  const Bounds seen = Box3::around(frame.box, {centre, centre}).flat();
  const double longer = std::max(seen.width(), seen.height());
  const double half = longer == 0 ? 1 : 0.75 * longer;
  const Point middle{.x = (seen.x0 + seen.x1) / 2, .y = (seen.y0 + seen.y1) / 2};
  return {.x0 = middle.x - half, .y0 = middle.y - half, .x1 = middle.x + half, .y1 = middle.y + half};
}

/// The objective with each pixel as the centre, or as the direction from the middle of the picture. It is
/// sampled on a grid that gets coarser as the points get more, and interpolated.
Picture background(Reference& reference, const Bounds& view) {
  const Frame& frame = reference.frame();
  const auto steps =
      static_cast<int>(std::clamp(std::sqrt(5e7 / static_cast<double>(frame.count)), 15.0, 191.0));
  std::vector<Point> cells;
  for (int row = 0; row <= steps; ++row) {
    for (int column = 0; column <= steps; ++column) {
      const Point place{.x = view.x0 + view.width() * column / steps,
                        .y = view.y1 - view.height() * row / steps};
      cells.push_back(frame.family == Family::distance ? place : frame.cell_of(place));
    }
  }
  const std::vector<Reading> readings = reference.read(cells, 10);
  std::vector<double> coarse(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i)
    coarse[i] = reference.estimate(cells[i], readings[i]).value / frame.unscale;

  std::vector<float> fine;
  for (int pixel = 0; pixel < side * side; ++pixel) {
    const int y = pixel / side;
    const int x = pixel % side;
    const double across = (x + 0.5) * steps / side;
    const double down = (y + 0.5) * steps / side;
    const auto along_row = [&](int row) {
      const int left = row * (steps + 1) + static_cast<int>(across);
      return std::lerp(coarse[left], coarse[left + 1], across - std::floor(across));
    };
    const auto above = static_cast<int>(down);
    fine.push_back(static_cast<float>(std::lerp(along_row(above), along_row(above + 1), down - above)));
  }
  return colour_map(AnyArray({side, side}, std::move(fine)));
}

/// Draws in the frame's coordinates.
struct Pen {
  Picture& picture;
  Bounds view;

  Pixel pixel(Point at) const { return pixel_of(at.x, at.y, view, picture); }
  void dot(Point at) const { picture.mark({.points = {pixel(at)}}); }
  void line(Point from, Point to) const { picture.mark({Mark::Kind::lines, {pixel(from), pixel(to)}}); }
  void circle(Point centre, double radius) const {
    picture.mark({Mark::Kind::circle, {pixel(centre)}, radius / view.width() * side});
  }

  /// The rectangle that a reading spans along the direction `u` and across it.
  void box(Point u, const Reading& at) const {
    const auto corner = [&](double along, double across) {
      return Point{.x = along * u.x - across * u.y, .y = along * u.y + across * u.x};
    };
    for (const double along : {at.low, at.high})
      line(corner(along, at.low_across), corner(along, at.high_across));
    for (const double across : {at.low_across, at.high_across})
      line(corner(at.low, across), corner(at.high, across));
  }

  void farthest_pair(Point u, const std::vector<double>& words) const {
    std::vector<Point> points;
    for (std::size_t i = 0; i < words.size(); i += 2) points.push_back({.x = words[i], .y = words[i + 1]});
    const auto [first, last] =
        std::ranges::minmax(points, {}, [&](Point p) { return p.x * u.x + p.y * u.y; });
    line(first, last);
    dot(first);
    dot(last);
  }
};

const char* name_of(Figure figure) {
  switch (figure) {
    case Figure::pair: return "the farthest pair";
    case Figure::strip: return "the narrowest strip";
    case Figure::box: return "the smallest rectangle";
    case Figure::disc: return "the smallest circle";
    case Figure::ring: return "the best circles";
    case Figure::centre: break;
  }
  return "the best centre";
}

void annotate(const Description& measure, const Frame& frame, const Output& output, const Bounds& view,
              Annotations& annotations) {
  using Symbol = Annotations::LegendEntry::Symbol;
  const Placement& placement = frame.placement;
  annotations.title = fmt::format("{} {:.6g}, {} ({:.8g}, {:.8g})", measure.name, output.value,
                                  measure.name_of_where(), output.where[0], output.where[1]);
  annotations.panels = {panel_of(placement.original(Box3(view)).flat())};
  annotations.legend = {{white, measure.takes_two_sets ? "the first set" : "the points"}};
  if (measure.takes_two_sets) annotations.legend.push_back({Colour{}, "the second set"});
  annotations.legend.push_back({Mark{}.colour,
                                measure.takes_two_sets ? "their overlap" : name_of(measure.figure),
                                measure.figure == Figure::centre ? Symbol::dot : Symbol::line});
  if (std::optional<Annotations::ColourBar>& bar = annotations.colour_bar) {
    bar = {measure.seeks_centre() ? "the measure with its centre here"
                                  : "the measure in this direction from the middle",
           bar->least * frame.unscale, bar->greatest * frame.unscale};
  }
}

}  // namespace

Picture draw(const Description& measure, const Input& input, const Output& output) {
  Reference reference(measure, input);
  const Frame& frame = reference.frame();
  const Point cell = frame.cell_of(Point::of(output.where.values()));
  const Point where = frame.place_of(cell);
  const Bounds view = view_of(frame, frame.family == Family::distance ? where : Point{});
  Picture picture = background(reference, view);

  const std::vector<double> words = frame.placed(input);
  const auto second = words.begin() + 2 * frame.first_count;
  draw_points({{frame.first_count, 2}, {words.begin(), second}}, view, picture, white);
  if (measure.takes_two_sets)
    draw_points({{input.others.rows(), 2}, {second, words.end()}}, view, picture, Colour{});

  const Pen pen{.picture = picture, .view = view};
  const Reading at = reference.read({cell}, 0).front();
  switch (measure.figure) {
    case Figure::pair: pen.farthest_pair(where, words); break;
    case Figure::box: pen.box(where, at); break;
    case Figure::strip:  // A box whose ends lie outside the picture.
      pen.box(where,
              {.low = at.low, .high = at.high, .low_across = -view.width(), .high_across = view.width()});
      break;
    case Figure::ring: pen.circle(where, at.low); [[fallthrough]];
    case Figure::disc: pen.circle(where, at.high); [[fallthrough]];
    case Figure::centre: pen.dot(where); break;
  }
  annotate(measure, frame, output, view, picture.annotations);
  return picture;
}

}  // namespace gpuduel::measure

#include "report/picture_figure.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/images/png_writer.hpp"
#include "formats/images/resize.hpp"
#include "formats/text/base64.hpp"
#include "report/svg_drawing.hpp"
#include "report/ticks.hpp"

namespace gpuduel::app::report {
namespace {

using Mark = Annotations::Mark;
using Symbol = Annotations::LegendEntry::Symbol;

constexpr Font title_font{ink, 13, "start", true};
constexpr Font name_font{ink, 11, "middle"};
constexpr double tick_length = 4;
constexpr double legend_row = 17;

std::string hex_colour(Colour colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

/// The ticks of an axis that runs upwards.
struct UprightTicks {
  UprightTicks(const Annotations::Axis& axis, double length)
      : ticks(ticks_of(axis, length, [](const std::string&) { return 26.0; })) {
    for (const Tick& tick : ticks) width = std::max(width, tick_length + 3 + width_of(tick.text, small_font));
  }

  std::vector<Tick> ticks;
  /// With the labels.
  double width = 0;
};

/// Of the pixels in the figure. Several panels need enough of it for their axes.
Point size_for(const Picture& picture) {
  constexpr double usual_side = 400;
  constexpr double shortest_side = 100;
  double scale = usual_side / std::max(picture.width(), picture.height());
  if (picture.annotations.panels.size() > 1) scale = std::max(scale, 0.6);
  return {std::max(shortest_side, scale * picture.width()),
          std::max(shortest_side, scale * picture.height())};
}

class PictureFigure {
 public:
  explicit PictureFigure(const Picture& picture)
      : picture_(picture), notes_(picture.annotations), size_(size_for(picture)) {}

  std::string draw() && {
    double left = 0;
    for (const Annotations::Panel& panel : notes_.panels)
      left = std::max(left, UprightTicks(panel.y, corner(panel).y - at(panel.top_left).y).width);
    origin_.x = left + legend_row + 6;
    const double bar_width = notes_.colour_bar ? 50 + UprightTicks(bar_axis(), size_.y).width : 30;
    const double width = std::max(figure_width, origin_.x + size_.x + bar_width);

    svg_.text({4, 12}, shortened(notes_.title, title_font, width - 8), title_font);
    origin_.y = draw_legend(notes_.title.empty() ? 12 : 32, width);
    draw_pixels();
    for (const Annotations::Panel& panel : notes_.panels) draw_axes(panel);
    draw_marks();
    if (notes_.colour_bar) draw_colour_bar();
    return svg_of(svg_.drawing(), {width, origin_.y + size_.y + axis_height + 2}, notes_.title).code();
  }

 private:
  double across(double pixels) const { return pixels * size_.x / picture_.width(); }
  double down(double pixels) const { return pixels * size_.y / picture_.height(); }
  Point at(Pixel pixel) const { return {origin_.x + across(pixel.x), origin_.y + down(pixel.y)}; }

  /// The lower right one.
  Point corner(const Annotations::Panel& panel) const {
    return at(panel.bottom_right.y > 0 ? panel.bottom_right
                                       : Pixel{1.0 * picture_.width(), 1.0 * picture_.height()});
  }

  /// A field of one value has the ramp's middle colour.
  Annotations::Axis bar_axis() const {
    const auto& [name, least, greatest] = *notes_.colour_bar;
    const double widening = least < greatest ? 0 : std::max(1.0, std::abs(least));
    return {name, least - widening, greatest + widening};
  }

  /// Returns where the pixels can start.
  double draw_legend(double top, double width) {
    constexpr Font font{ink, 11};
    Point place{4, top};
    for (const auto& [colour, text, symbol] : notes_.legend) {
      const std::string label = shortened(text, font, width - 30);
      if (place.x + 18 + width_of(label, font) > width) place = {4, place.y + legend_row};
      const std::string code = hex_colour(colour);
      if (symbol == Symbol::line) {
        svg_.line({place, {place.x + 14, place.y}}, {code.c_str(), 2});
      } else {
        // The outline shows a white one.
        svg_.add(markup(
            R"(<rect x="{}" y="{}" width="9" height="9" rx="{}" fill="{}" stroke="{}" stroke-width="0.6"/>)",
            place.x + 3, place.y - 4.5, symbol == Symbol::dot ? 4.5 : 0, code, faint_ink));
      }
      svg_.text({place.x + 18, place.y}, label, font);
      place.x += 28 + width_of(label, font);
    }
    return notes_.legend.empty() ? top : place.y + legend_row;
  }

  /// A small grid is enlarged here, because a viewer would blur its cells.
  void draw_pixels() {
    const auto side_for = [](int side) {
      constexpr int longest = 1600;
      return side > longest ? longest : side * std::max(1, longest / 2 / side);
    };
    const std::string png =
        encode_png(resized(picture_, side_for(picture_.width()), side_for(picture_.height())));
    svg_.add(
        markup(R"(<image xmlns:xlink="http://www.w3.org/1999/xlink" x="{}" y="{}" width="{}" height="{}" )"
               R"(preserveAspectRatio="none" xlink:href="data:image/png;base64,{}"/>)",
               origin_.x, origin_.y, size_.x, size_.y, to_base64(png)));
  }

  void draw_frame(Point from, Point to) {
    svg_.line({from, {to.x, from.y}, to, {from.x, to.y}, from}, {faint_ink, 0.7});
  }

  /// `side` is -1 for labels on the left, and 1 on the right.
  void draw_upright_axis(const Annotations::Axis& axis, double x, double top, double bottom, int side) {
    const UprightTicks upright(axis, bottom - top);
    for (const Tick& tick : upright.ticks) {
      const double y = std::lerp(bottom, top, tick.fraction);
      svg_.line({{x, y}, {x + side * tick_length, y}}, {faint_ink, 0.7});
      svg_.text({x + side * (tick_length + 3), y}, tick.text,
                {faint_ink, small_font.size, side < 0 ? "end" : "start"});
    }
    const Point middle{x + side * (upright.width + 11), (top + bottom) / 2};
    svg_.add(markup("<g transform=\"rotate(-90 {} {})\">", middle.x, middle.y));
    svg_.text(middle, shortened(axis.name, name_font, bottom - top + axis_height), name_font);
    svg_.add(markup("</g>"));
  }

  void draw_axes(const Annotations::Panel& panel) {
    const Point from = at(panel.top_left);
    const Point to = corner(panel);
    draw_frame(from, to);
    draw_upright_axis(panel.y, from.x, from.y, to.y, -1);
    const auto space = [](const std::string& label) {
      return std::max(40.0, width_of(label, small_font) + 12);
    };
    for (const Tick& tick : ticks_of(panel.x, to.x - from.x, space)) {
      const double x = std::lerp(from.x, to.x, tick.fraction);
      svg_.line({{x, to.y}, {x, to.y + tick_length}}, {faint_ink, 0.7});
      svg_.text({x, to.y + 12}, tick.text, {faint_ink, small_font.size, "middle"});
    }
    svg_.text({(from.x + to.x) / 2, to.y + 28}, shortened(panel.x.name, name_font, size_.x + axis_height),
              name_font);
  }

  void draw_mark(const Mark& mark) {
    const std::string colour = hex_colour(mark.colour);
    std::vector<Point> points;
    for (const Pixel& pixel : mark.points) {
      if (std::isfinite(pixel.x) && std::isfinite(pixel.y)) points.push_back(at(pixel));
    }
    if (points.empty()) return;
    if (mark.kind == Mark::Kind::lines) svg_.line(points, {colour.c_str(), 1.6});
    for (const Point& point : points) {
      if (mark.kind == Mark::Kind::dot) {
        svg_.add(markup(R"(<circle cx="{}" cy="{}" r="{}" fill="{}"/>)", point.x, point.y,
                        std::max(2.0, across(mark.radius) + 0.5), colour));
      } else if (mark.kind == Mark::Kind::circle) {
        svg_.add(
            markup(R"(<ellipse cx="{}" cy="{}" rx="{}" ry="{}" fill="none" stroke="{}" stroke-width="1.6"/>)",
                   point.x, point.y, across(mark.radius), down(mark.radius), colour));
      }
    }
    svg_.text({points.front().x + 7, points.front().y - 8}, mark.label, {ink, 11, "start", true});
  }

  /// Lines end at the picture's edge, but a dot there shows whole.
  void draw_marks() {
    svg_.add(markup(R"(<clipPath id="pixels"><rect x="{}" y="{}" width="{}" height="{}"/></clipPath>)",
                    origin_.x, origin_.y, size_.x, size_.y));
    const auto is_inside = [&](Pixel pixel) {
      return pixel.x >= 0 && pixel.x <= picture_.width() && pixel.y >= 0 && pixel.y <= picture_.height();
    };
    for (const Mark& mark : notes_.marks) {
      const bool is_clipped = mark.kind != Mark::Kind::dot || !std::ranges::all_of(mark.points, is_inside);
      if (is_clipped) svg_.add(markup("<g clip-path=\"url(#pixels)\">"));
      draw_mark(mark);
      if (is_clipped) svg_.add(markup("</g>"));
    }
  }

  void draw_colour_bar() {
    const Picture ramp = colour_map(Array<float>{0, 1, 2, 3, 4, 5, 6, 7, 8});
    Markup stops;
    for (int step = 0; step < ramp.width(); ++step)
      stops += markup(R"(<stop offset="{}%" stop-color="{}"/>)", 100.0 * step / (ramp.width() - 1),
                      hex_colour(ramp.at(step, 0)));
    const Point from{origin_.x + size_.x + 14, origin_.y};
    const Point to{from.x + 12, from.y + size_.y};
    svg_.add(markup(R"(<linearGradient id="ramp" x1="0" y1="1" x2="0" y2="0">{}</linearGradient>)", stops));
    svg_.box(from, to, {"url(#ramp)"});
    draw_frame(from, to);
    draw_upright_axis(bar_axis(), to.x, from.y, to.y, 1);
  }

  const Picture& picture_;
  const Annotations& notes_;
  /// Of the pixels, in the figure.
  Point origin_;
  Point size_;
  SvgDrawing svg_;
};

}  // namespace

std::string picture_figure(const Picture& picture) { return PictureFigure(picture).draw(); }

}  // namespace gpuduel::app::report

#include "report/svg_drawing.hpp"

#include <algorithm>
#include <cmath>

#include "core/printable.hpp"
#include "report/outline.hpp"

namespace gpuduel::app::report {
namespace {

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

Markup paint_of(const Look& look) {
  return markup(R"(fill="{}" stroke="{}")", look.is_hollow ? "#fff" : look.colour, look.colour);
}

/// Relative to the marker's centre. All look about equally heavy.
const char* path_of(Glyph glyph) {
  switch (glyph) {
    case Glyph::circle: return "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z";
    case Glyph::square: return "m-3-3h6v6h-6z";
    case Glyph::triangle: return "m0-4l4 7h-8z";
    case Glyph::wedge: return "m0 4l4-7h-8z";
    case Glyph::diamond: return "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z";
    case Glyph::cross: return "m-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z";
    case Glyph::swatch: return "m-5-5h10v10h-10z";
  }
  return "";
}

}  // namespace

// The colours are from Okabe and Ito's set for colour-blind readers.
Look look_of(std::string_view backend) {
  if (backend == "gl") return {"#d55e00", Glyph::triangle};
  if (backend == "gl-wide") return {"#e69f00", Glyph::cross};
  if (backend == "cuda") return {"#0072b2", Glyph::circle};
  if (backend == "peer") return {"#009e73", Glyph::diamond};
  if (backend == "cpu") return {"#6b7280", Glyph::square};
  return {"#cc79a7", Glyph::circle};
}

double width_of(std::string_view text, const Font& font) {
  double ems = 0;
  for (const unsigned char byte : text) {
    const bool is_wide = (byte >= 'A' && byte <= 'Z') || byte == 'm' || byte == 'w';
    const bool is_narrow =
        std::string_view(" ,./:;()'-fijlrt").find(static_cast<char>(byte)) != std::string::npos;
    if (byte > 0xE2) {
      ems += 1;  // Chinese, Japanese and the like.
    } else if (is_narrow) {
      ems += 0.36;
    } else if (starts_character(static_cast<char>(byte))) {
      ems += is_wide ? 0.8 : 0.63;
    }
  }
  return ems * font.size * (font.is_bold ? 1.12 : 1);
}

std::string shortened(std::string text, const Font& font, double width) {
  text = printable(text);
  if (width_of(text, font) <= width) return text;
  std::size_t kept = 0;
  for (std::size_t end = 1; end < text.size(); ++end) {
    if (!starts_character(text[end])) continue;
    if (width_of(text.substr(0, end), font) + font.size > width) break;
    kept = end;
  }
  return text.substr(0, kept) + "…";
}

LogAxis::LogAxis(const std::vector<double>& values, double from, double to, Ends ends)
    : from_(from), to_(to) {
  constexpr double widest = 30;
  double low = widest;
  double high = -widest;
  for (const double value : values) {
    if (!(value > 0)) continue;
    const double exponent = std::clamp(std::log10(value), -widest, widest);
    low = std::min(low, exponent);
    high = std::max(high, exponent);
  }
  if (low > high) return;
  low_ = std::floor(low);
  high_ = std::max(low_ + 1, std::ceil(high));
  if (ends == Ends::snug && high_ - low_ >= 3) {
    constexpr double margin = 0.1;
    low_ = std::max(low_, low - margin);
    high_ = std::min(high_, high + margin);
  }
}

double LogAxis::operator()(double value) const {
  if (!(value > 0)) return from_;
  return std::lerp(from_, to_, std::clamp((std::log10(value) - low_) / (high_ - low_), 0.0, 1.0));
}

double LogAxis::least() const { return std::pow(10.0, low_); }
double LogAxis::greatest() const { return std::pow(10.0, high_); }

std::vector<double> LogAxis::ticks(double spacing) const {
  const double decade = std::abs(to_ - from_) / (high_ - low_);
  const int step = static_cast<int>(std::ceil(spacing / decade));
  std::vector<double> ticks;
  for (int exponent = static_cast<int>(std::ceil(low_)); exponent <= high_; ++exponent) {
    if (exponent % step == 0) ticks.push_back(std::pow(10.0, exponent));
  }
  return ticks;
}

std::string duration_text(double milliseconds) {
  return milliseconds < 1e6 ? prefixed(milliseconds / 1000) + "s"
                            : fmt::format("{:.0f} s", milliseconds / 1000);
}

void SvgDrawing::text(Point at, std::string_view text, const Font& font) {
  if (text.empty()) return;
  drawing_ += markup(R"(<text x="{}" y="{}" font-size="{}" fill="{}" text-anchor="{}"{}>{}</text>)"
                     "\n",
                     at.x, at.y + 0.35 * font.size, font.size, font.colour, font.anchor,
                     font.is_bold ? markup(R"( font-weight="bold")") : Markup(), text);
}

void SvgDrawing::line(const std::vector<Point>& points, const Pen& pen) {
  Markup path;
  for (const Point& point : points) path += markup("{}{} {}", path.empty() ? "M" : "L", point.x, point.y);
  drawing_ += markup(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}"/>)"
                     "\n",
                     path, pen.colour, pen.width, pen.dashes);
}

void SvgDrawing::box(Point corner, Point opposite, const Look& look) {
  drawing_ += markup("<path d=\"M{0} {1}H{2}V{3}H{0}z\" {4}/>\n", corner.x, corner.y, opposite.x, opposite.y,
                     paint_of(look));
}

void SvgDrawing::marker(Point at, const Look& look) {
  drawing_ += markup("<path d=\"M{} {}{}\" {}/>\n", at.x, at.y, path_of(look.glyph), paint_of(look));
}

void SvgDrawing::horizontal_axis(const LogAxis& axis, double top, double bottom, const TickText& text_of,
                                 std::string_view name) {
  for (const double tick : axis.ticks(1)) line({{axis(tick), top}, {axis(tick), bottom}}, {grid_ink});
  for (const double tick : axis.ticks(42))
    text({axis(tick), bottom + 10}, text_of(tick), {faint_ink, small_font.size, "middle"});
  text({(axis(axis.least()) + axis(axis.greatest())) / 2, bottom + 27}, name, {ink, 11, "middle"});
}

void SvgDrawing::vertical_axis(const LogAxis& axis, double left, double right, const TickText& text_of,
                               std::string_view name) {
  for (const double tick : axis.ticks(1)) line({{left, axis(tick)}, {right, axis(tick)}}, {grid_ink});
  for (const double tick : axis.ticks(18))
    text({left - 8, axis(tick)}, text_of(tick), {faint_ink, small_font.size, "end"});
  text({2, axis(axis.greatest()) - 16}, name, {ink, 11});
}

double SvgDrawing::legend(const std::vector<LegendItem>& items) {
  constexpr Font font{ink, 11};
  constexpr double line_height = 17;
  std::vector<std::string> shown;
  Point at{2, 10};
  for (const LegendItem& item : items) {
    if (std::ranges::count(shown, item.text) > 0) continue;
    shown.push_back(item.text);
    const std::string label = shortened(item.text, font, figure_width - 30);
    const double width = 16 + width_of(label, font);
    if (at.x + width > figure_width) at = {2, at.y + line_height};
    marker({at.x + 6, at.y}, item.look);
    text({at.x + 16, at.y}, label, font);
    at.x += width + 10;
  }
  return shown.empty() ? 0 : at.y + line_height;
}

Markup svg_of(const Markup& drawing, Point size, std::string_view title) {
  constexpr double magnification = 1.4;  // For where nothing else sets its size.
  return markup(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {2} {3}" )"
                R"(role="img" font-family="Helvetica, Arial, sans-serif"><title>{4}</title>)"
                "\n<rect width=\"{2}\" height=\"{3}\" fill=\"#fff\"/>\n{5}</svg>\n",
                magnification * size.x, magnification * size.y, size.x, size.y, title, drawing);
}

}  // namespace gpuduel::app::report

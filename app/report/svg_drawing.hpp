// Drawing in SVG. It uses attributes alone, without CSS, so that the tools of a paper can read it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "report/markup.hpp"

namespace gpuduel::app::report {

/// With 12-pixel text, this is legible both on a phone and in one column of a paper.
inline constexpr double figure_width = 480;

inline constexpr const char* ink = "#1c2430";
inline constexpr const char* faint_ink = "#5b6573";
inline constexpr const char* grid_ink = "#e1e5ea";

struct Point {
  double x = 0;
  double y = 0;
};

enum class Glyph { circle, square, triangle, wedge, diamond, cross, swatch };

/// Series differ in shape as well as in colour.
struct Look {
  const char* colour = ink;
  Glyph glyph = Glyph::circle;
  bool is_hollow = false;
};

Look look_of(std::string_view backend);
/// Of CUDA on an equal share of the GPU.
inline constexpr Look held_look{"#56b4e9", Glyph::wedge};
inline constexpr const char* held_name = "cuda, equal share";

struct Pen {
  const char* colour = ink;
  double width = 1;
  /// As SVG's stroke-dasharray.
  const char* dashes = "none";
};

struct Font {
  const char* colour = ink;
  double size = 12;
  /// As SVG's text-anchor.
  const char* anchor = "start";
  bool is_bold = false;
};

inline constexpr Font small_font{faint_ink, 10.5};

/// An estimate, on the wide side, since the reader's font is unknown.
double width_of(std::string_view text, const Font& font);
/// With an ellipsis, if it is too wide.
std::string shortened(std::string text, const Font& font, double width);

/// Where an axis ends: at powers of ten, or just past its values if that leaves it two ticks.
enum class Ends { decades, snug };

/// The range of some values, laid between two coordinates.
class LogAxis {
 public:
  LogAxis(const std::vector<double>& values, double from, double to, Ends ends = Ends::decades);

  /// A value beyond an end stays at that end.
  double operator()(double value) const;
  double least() const;
  double greatest() const;
  /// Powers of ten, at least this far apart.
  std::vector<double> ticks(double spacing) const;

 private:
  /// Powers of ten.
  double low_ = 0;
  double high_ = 1;
  double from_;
  double to_;
};

using TickText = std::function<std::string(double)>;

/// Such as "250 µs".
std::string duration_text(double milliseconds);

struct LegendItem {
  std::string text;
  Look look;
};

class SvgDrawing {
 public:
  /// `at.y` is the middle of the letters.
  void text(Point at, std::string_view text, const Font& font = {});
  void line(const std::vector<Point>& points, const Pen& pen);
  void box(Point corner, Point opposite, const Look& look);
  void marker(Point at, const Look& look);
  /// Whatever else SVG has.
  void add(const Markup& element) { drawing_ += markup("{}\n", element); }

  /// Grid lines from `top` to `bottom`, with their values and the axis's name below.
  void horizontal_axis(const LogAxis& axis, double top, double bottom, const TickText& text_of,
                       std::string_view name);
  /// Grid lines from `left` to `right`, with their values at the left and the axis's name above.
  void vertical_axis(const LogAxis& axis, double left, double right, const TickText& text_of,
                     std::string_view name);
  /// At the top of the figure, each text once. Returns where it ends.
  double legend(const std::vector<LegendItem>& items);

  const Markup& drawing() const { return drawing_; }

 private:
  Markup drawing_;
};

/// The height that SvgDrawing::horizontal_axis takes below its grid.
inline constexpr double axis_height = 38;

/// An `svg` element, which is also a whole SVG file. `title` is what a screen reader says of it.
Markup svg_of(const Markup& drawing, Point size, std::string_view title);

}  // namespace gpuduel::app::report

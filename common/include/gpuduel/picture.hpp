#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  bool operator==(const Colour&) const = default;
};

/// A position in pixels. The centre of the top left pixel is (0.5, 0.5).
struct Pixel {
  double x = 0;
  double y = 0;
};

/// What explains a picture. `run -o FILE.svg` draws it around and over the pixels; a PNG goes without it.
struct Annotations {
  struct Axis {
    enum class Scale { linear, whole_numbers, logarithmic };

    std::string name;
    /// The values at the left and right, or the lower and upper, edge. If they are equal there are no ticks.
    double from = 0;
    double to = 0;
    Scale scale = Scale::linear;
    /// The column of the first input that it shows. Where a file names that column, the axis takes the name.
    std::optional<Index> column;
  };

  /// A part of the picture with axes of its own. Axes need about 90 free pixels between two panels.
  struct Panel {
    Axis x;
    Axis y;
    /// Left alone, they mean the whole picture.
    Pixel top_left;
    Pixel bottom_right;
  };

  /// Explains a colour of the pixels, or of the marks.
  struct LegendEntry {
    enum class Symbol { dot, line, area };

    Colour colour;
    std::string text;
    Symbol symbol = Symbol::dot;
  };

  /// What the two ends of colour_map's ramp stand for.
  struct ColourBar {
    std::string name;
    double least = 0;
    double greatest = 0;
  };

  /// A part of the answer: a dot at each point, a circle around each, or lines through them.
  struct Mark {
    enum class Kind { dot, circle, lines };

    Kind kind = Kind::dot;
    std::vector<Pixel> points;
    double radius = 5;
    Colour colour{.red = 230, .green = 30, .blue = 30};
    /// Written beside the first point.
    std::string label;
  };

  /// The answer in one line, such as "diameter 12.5".
  std::string title;
  std::vector<Panel> panels;
  std::vector<LegendEntry> legend;
  std::optional<ColourBar> colour_bar;
  /// Picture::mark adds them.
  std::vector<Mark> marks;
};

/// An RGB image whose first row is its top. Drawing is clipped to it.
class Picture {
 public:
  Picture(int width, int height, Colour background = {.red = 255, .green = 255, .blue = 255});

  int width() const { return width_; }
  int height() const { return height_; }
  Colour at(int x, int y) const;
  void set(int x, int y, Colour colour);

  void draw_dot(Pixel centre, double radius, Colour colour);
  void draw_line(Pixel from, Pixel to, Colour colour);
  void draw_circle(Pixel centre, double radius, Colour colour);
  /// Draws it, and keeps it so that a figure can draw it again, bold and sharp.
  void mark(Annotations::Mark mark);
  /// Also turns the annotations over.
  void flip_vertically();

  Annotations annotations;

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

/// A grid on a colour-blind-safe ramp, from its least to its greatest finite value. A list is one row.
/// Of rows by columns by 2 to 4 channels, the first three are red, green and blue: as they are if there are
/// three and all lie from 0 to 1, and otherwise each from its least to its greatest value.
/// It has one panel, whose axes count columns and rows, and for one channel a colour bar.
Picture colour_map(const AnyArray& grid);

/// A colour that tells a label from its neighbours.
Colour label_colour(Index label);

/// The file appears whole or not at all.
void write_png(const std::string& path, const Picture& picture);

}  // namespace gpuduel

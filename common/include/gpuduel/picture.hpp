#pragma once

#include <cstdint>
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
  void flip_vertically();

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

/// A grid on a colour-blind-safe ramp, from its least to its greatest finite value. A list is one row.
/// Of rows by columns by 2 to 4 channels, the first three are red, green and blue: as they are if there are
/// three and all lie from 0 to 1, and otherwise each from its least to its greatest value.
Picture colour_map(const AnyArray& grid);

/// A colour that tells a label from its neighbours.
Colour label_colour(Index label);

/// The file appears whole or not at all.
void write_png(const std::string& path, const Picture& picture);

}  // namespace gpuduel

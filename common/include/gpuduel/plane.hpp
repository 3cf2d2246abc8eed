// A grid of cells over a rectangle of the plane.
#pragma once

#include <string>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct GridSize {
  Index width = 512;
  Index height = 512;

  Shape shape() const { return {height, width}; }
};

struct Bounds {
  double x0 = 0;
  double y0 = 0;
  double x1 = 1;
  double y1 = 1;

  double width() const { return x1 - x0; }
  double height() const { return y1 - y0; }
};

/// "WxH", or "N" for a square.
void from_text(std::string_view text, GridSize& grid);
std::string to_text(const GridSize& grid);

/// "X0,Y0,X1,Y1".
void from_text(std::string_view text, Bounds& bounds);
std::string to_text(const Bounds& bounds);

}  // namespace gpuduel

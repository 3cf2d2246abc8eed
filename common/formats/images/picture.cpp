#include <gpuduel/picture.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "formats/images/picture_size.hpp"

namespace gpuduel {
namespace {

/// The pixels, along one side, whose centres lie from `low` to `high`. None for a NaN.
struct Stretch {
  int first = 0;
  int last = -1;

  Stretch(double low, double high, int side) {
    if (std::isnan(low) || std::isnan(high)) return;
    first = static_cast<int>(std::clamp<double>(std::ceil(low - 0.5), 0, side));
    last = static_cast<int>(std::clamp<double>(std::floor(high - 0.5), -1, side - 1));
  }
};

/// Sets the pixel that a position falls in. Far positions are left out before they overflow an int.
void plot(Picture& picture, Pixel at, Colour colour) {
  if (at.x >= 0 && at.x < picture.width() && at.y >= 0 && at.y < picture.height()) {
    picture.set(static_cast<int>(at.x), static_cast<int>(at.y), colour);
  }
}

/// Half the chord of a circle, at `offset` from its centre.
double half_chord(double radius, double offset) { return std::sqrt((radius - offset) * (radius + offset)); }

}  // namespace

void formats::require_picture_size(Index width, Index height) {
  constexpr Index longest_side = 1'000'000;  // The most that libpng reads by default.
  constexpr Index most_pixels = Index{1} << 28;
  if (width < 1 || height < 1) {
    throw InputError(fmt::format("a picture {} wide and {} high has no pixels", width, height));
  }
  if (width > longest_side || height > longest_side || width * height > most_pixels) {
    throw InputError(fmt::format("a picture {} wide and {} high is past the limit of {} a side and {} pixels",
                                 width, height, longest_side, most_pixels));
  }
}

Picture::Picture(int width, int height, Colour background) : width_(width), height_(height) {
  formats::require_picture_size(width, height);
  pixels_.assign(Index{width} * height, background);
}

Colour Picture::at(int x, int y) const {
  if (x < 0 || x >= width_ || y < 0 || y >= height_) {
    throw std::out_of_range(fmt::format("pixel ({}, {}) of a {}x{} picture", x, y, width_, height_));
  }
  return pixels_[y * width_ + x];
}

void Picture::set(int x, int y, Colour colour) {
  if (x >= 0 && x < width_ && y >= 0 && y < height_) pixels_[y * width_ + x] = colour;
}

void Picture::draw_dot(Pixel centre, double radius, Colour colour) {
  plot(*this, centre, colour);  // The smallest dot still shows.
  const Stretch rows(centre.y - radius, centre.y + radius, height_);
  for (int y = rows.first; y <= rows.last; ++y) {
    const double reach = half_chord(radius, y + 0.5 - centre.y);
    const Stretch columns(centre.x - reach, centre.x + reach, width_);
    for (int x = columns.first; x <= columns.last; ++x) set(x, y, colour);
  }
}

void Picture::draw_line(Pixel from, Pixel to, Colour colour) {
  plot(*this, from, colour);
  plot(*this, to, colour);
  // One pixel for each step along the longer direction.
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  if (std::abs(dx) >= std::abs(dy)) {
    const Stretch columns(std::min(from.x, to.x), std::max(from.x, to.x), width_);
    for (int x = columns.first; x <= columns.last; ++x) {
      plot(*this, {.x = x + 0.5, .y = from.y + (x + 0.5 - from.x) * (dy / dx)}, colour);
    }
  } else {
    const Stretch rows(std::min(from.y, to.y), std::max(from.y, to.y), height_);
    for (int y = rows.first; y <= rows.last; ++y) {
      plot(*this, {.x = from.x + (y + 0.5 - from.y) * (dx / dy), .y = y + 0.5}, colour);
    }
  }
}

void Picture::draw_circle(Pixel centre, double radius, Colour colour) {
  // Columns step along the flat arcs and rows along the steep ones. They overlap a little to leave no gap.
  const double span = std::min(radius, radius * std::sqrt(0.5) + 0.5);
  const Stretch columns(centre.x - span, centre.x + span, width_);
  const Stretch rows(centre.y - span, centre.y + span, height_);
  for (const double side : {-1.0, 1.0}) {
    for (int x = columns.first; x <= columns.last; ++x) {
      plot(*this, {.x = x + 0.5, .y = centre.y + side * half_chord(radius, x + 0.5 - centre.x)}, colour);
    }
    for (int y = rows.first; y <= rows.last; ++y) {
      plot(*this, {.x = centre.x + side * half_chord(radius, y + 0.5 - centre.y), .y = y + 0.5}, colour);
    }
  }
}

void Picture::mark(Annotations::Mark mark) {
  using enum Annotations::Mark::Kind;
  for (std::size_t i = 0; i < mark.points.size(); ++i) {
    if (mark.kind == dot) draw_dot(mark.points[i], mark.radius, mark.colour);
    if (mark.kind == circle) draw_circle(mark.points[i], mark.radius, mark.colour);
    if (mark.kind == lines && i > 0) draw_line(mark.points[i - 1], mark.points[i], mark.colour);
  }
  annotations.marks.push_back(std::move(mark));
}

void Picture::flip_vertically() {
  const auto row = [&](int y) { return pixels_.begin() + y * width_; };
  for (int y = 0; y < height_ / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(height_ - 1 - y));
  for (Annotations::Panel& panel : annotations.panels) {
    std::swap(panel.y.from, panel.y.to);
    if (panel.bottom_right.y == 0) continue;
    const double top = std::exchange(panel.top_left.y, height_ - panel.bottom_right.y);
    panel.bottom_right.y = height_ - top;
  }
  for (Annotations::Mark& mark : annotations.marks) {
    for (Pixel& point : mark.points) point.y = height_ - point.y;
  }
}

}  // namespace gpuduel

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include <fmt/format.h>

#include <gpuduel/error.hpp>
#include <gpuduel/picture.hpp>

#include "formats/images/picture_size.hpp"

namespace gpuduel {
namespace {

/// Off the ramp for any eye: lighter than its lightest colour.
constexpr Colour not_finite{.red = 255, .green = 255, .blue = 255};

/// Nine even steps along viridis, by Stéfan van der Walt and Nathaniel Smith (CC0). Lightness only rises.
constexpr std::array<Colour, 9> viridis{{{68, 1, 84},
                                         {71, 45, 123},
                                         {59, 82, 139},
                                         {44, 114, 142},
                                         {33, 145, 140},
                                         {40, 174, 128},
                                         {94, 201, 98},
                                         {173, 220, 48},
                                         {253, 231, 37}}};

std::uint8_t to_sample(double value) { return static_cast<std::uint8_t>(std::lround(value)); }

Colour ramp(double fraction) {
  const double place = fraction * (viridis.size() - 1);
  const std::size_t step = std::min(static_cast<std::size_t>(place), viridis.size() - 2);
  const auto mix = [&](std::uint8_t Colour::* channel) {
    return to_sample(std::lerp(viridis[step].*channel, viridis[step + 1].*channel, place - step));
  };
  return {.red = mix(&Colour::red), .green = mix(&Colour::green), .blue = mix(&Colour::blue)};
}

template <Element T>
void paint(const Array<T>& grid, Picture& picture) {
  // Halves, so that the range of doubles cannot overflow.
  const auto half = [&](Index index) { return static_cast<double>(grid[index]) / 2; };
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;
  for (Index i = 0; i < grid.size(); ++i) {
    if (!std::isfinite(half(i))) continue;
    least = std::min(least, half(i));
    greatest = std::max(greatest, half(i));
  }
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const double value = half(Index{y} * picture.width() + x);
      const double fraction = greatest > least ? (value - least) / (greatest - least) : 0.5;
      picture.set(x, y, std::isfinite(value) ? ramp(fraction) : not_finite);
    }
  }
}

}  // namespace

Picture colour_map(const AnyArray& grid) {
  if (grid.rank() > 2) throw InputError(fmt::format("a picture cannot have {} dimensions", grid.rank()));
  const Index width = grid.rank() == 2 ? grid.columns() : grid.size();
  const Index height = grid.rank() == 2 ? grid.rows() : 1;
  formats::require_picture_size(width, height);
  Picture picture(static_cast<int>(width), static_cast<int>(height));
  with_element_type(grid.type(), [&]<class T>(T) { paint(grid.as<T>(), picture); });
  return picture;
}

Colour label_colour(Index label) {
  // Steps by irrational fractions never repeat, so near labels get far hues and far lightnesses.
  const double hue = std::fmod(static_cast<double>(label) * std::numbers::phi, 1.0);
  const double shade = std::abs(std::fmod(static_cast<double>(label) * std::numbers::sqrt2, 1.0));
  const auto channel = [&](double turn) {
    return to_sample(125 + 70 * shade + 58 * std::cos(2 * std::numbers::pi * (hue - turn)));
  };
  return {.red = channel(0), .green = channel(1.0 / 3), .blue = channel(2.0 / 3)};
}

}  // namespace gpuduel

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

/// The finite values of one channel. It keeps halves, so that the range of doubles cannot overflow.
class Range {
 public:
  void take(double value) {
    if (!std::isfinite(value)) return;
    least_ = std::min(least_, value / 2);
    greatest_ = std::max(greatest_, value / 2);
  }

  bool is_from_0_to_1() const { return least_ >= 0 && greatest_ <= 0.5; }
  bool is_empty() const { return least_ > greatest_; }
  double least() const { return 2 * least_; }
  double greatest() const { return 2 * greatest_; }
  double fraction(double value) const {
    return greatest_ > least_ ? (value / 2 - least_) / (greatest_ - least_) : 0.5;
  }

 private:
  double least_ = std::numeric_limits<double>::infinity();
  double greatest_ = -std::numeric_limits<double>::infinity();
};

template <Element T>
void paint(const Array<T>& grid, Index channels, Picture& picture) {
  const Index shown = std::min<Index>(channels, 3);
  std::array<Range, 3> ranges;
  for (Index i = 0; i < grid.size(); i += channels) {
    for (Index channel = 0; channel < shown; ++channel)
      ranges[channel].take(static_cast<double>(grid[i + channel]));
  }
  const bool are_colours = shown == 3 && std::ranges::all_of(ranges, &Range::is_from_0_to_1);
  const auto colour_at = [&](Index first) {
    std::array<double, 3> levels{};
    for (Index channel = 0; channel < shown; ++channel) {
      const auto value = static_cast<double>(grid[first + channel]);
      if (!std::isfinite(value)) return not_finite;
      levels[channel] = are_colours ? value : ranges[channel].fraction(value);
    }
    if (shown == 1) return ramp(levels[0]);
    return Colour{to_sample(255 * levels[0]), to_sample(255 * levels[1]), to_sample(255 * levels[2])};
  };
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x)
      picture.set(x, y, colour_at((Index{y} * picture.width() + x) * channels));
  }
  if (shown == 1 && !ranges[0].is_empty())
    picture.annotations.colour_bar = {"value", ranges[0].least(), ranges[0].greatest()};
}

}  // namespace

bool formats::has_channels(const AnyArray& array) {
  return array.rank() == 3 && array.columns() >= 1 && array.columns() <= 4;
}

Picture colour_map(const AnyArray& grid) {
  if (grid.rank() > 2 && !formats::has_channels(grid)) {
    throw InputError(fmt::format("a picture cannot have {} dimensions{}", grid.rank(),
                                 grid.rank() == 3 ? ", unless the last is 1 to 4 channels" : ""));
  }
  const Index width = grid.rank() >= 2 ? grid.shape()[1] : grid.size();
  const Index height = grid.rank() >= 2 ? grid.rows() : 1;
  formats::require_picture_size(width, height);
  Picture picture(static_cast<int>(width), static_cast<int>(height));
  const Index channels = grid.rank() == 3 ? grid.columns() : 1;
  with_element_type(grid.type(), [&]<class T>(T) { paint(grid.as<T>(), channels, picture); });
  constexpr auto whole = Annotations::Axis::Scale::whole_numbers;
  picture.annotations.panels = {
      {.x = {"column", -0.5, width - 0.5, whole}, .y = {"row", height - 0.5, -0.5, whole}}};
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

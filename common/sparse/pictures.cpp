#include "sparse/pictures.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <fmt/format.h>

namespace gpuduel::sparse {
namespace {

constexpr int pattern_side = 640;

Annotations::Axis counting_axis(const char* name, Index first_edge, Index last_edge) {
  return {name, first_edge - 0.5, last_edge - 0.5, Annotations::Axis::Scale::whole_numbers};
}

/// Cuts `items` rows, columns or bars into at most as many cells as there are pixels.
struct Axis {
  Index items;
  int pixels;

  Index cells() const { return std::clamp<Index>(items, 1, pixels); }
  Index cell_of_item(Index item) const { return item * cells() / items; }
  Index cell_of_pixel(int pixel) const { return pixel * cells() / pixels; }
  Index first_item_of_pixel(int pixel) const { return ceil_div(cell_of_pixel(pixel) * items, cells()); }
};

/// Entries are square, unless that would leave a sliver.
Axis axis_of(Index items, const SparseMatrix& matrix) {
  const Index longest = std::max({matrix.rows(), matrix.columns(), Index{1}});
  return {items, std::max(32, static_cast<int>(items * pattern_side / longest))};
}

/// One entry is already plain to see.
Colour shade_of(Index count, Index most) {
  if (count == 0) return {255, 255, 255};
  const double darkness = most > 1 ? std::log(count) / std::log(most) : 1;
  const auto between = [&](int light, int dark) {
    return static_cast<std::uint8_t>(std::lerp(light, dark, darkness));
  };
  return {between(140, 8), between(175, 40), between(215, 100)};
}

}  // namespace

Picture draw_pattern(const SparseMatrix& matrix, const std::function<Colour(Index row)>& colour_of,
                     const char* strip_name) {
  constexpr int gap = 8;
  constexpr int strip = 24;
  const Axis across = axis_of(matrix.columns(), matrix);
  const Axis down = axis_of(matrix.rows(), matrix);
  std::vector<Index> counts(down.cells() * across.cells());
  for (Index row = 0; row < matrix.rows(); ++row) {
    Index* const line = &counts[down.cell_of_item(row) * across.cells()];
    for (const Index column : matrix.row(row)) ++line[across.cell_of_item(column)];
  }

  const Index most = std::ranges::max(counts);
  Picture picture(across.pixels + gap + strip, down.pixels);
  for (int y = 0; y < down.pixels; ++y) {
    const Index* const line = &counts[down.cell_of_pixel(y) * across.cells()];
    for (int x = 0; x < across.pixels; ++x) picture.set(x, y, shade_of(line[across.cell_of_pixel(x)], most));
    if (matrix.rows() == 0) continue;
    const Colour colour = colour_of(down.first_item_of_pixel(y));
    for (int x = across.pixels + gap; x < picture.width(); ++x) picture.set(x, y, colour);
  }

  const double bottom = down.pixels;
  picture.annotations.panels = {{.x = counting_axis("column", 0, matrix.columns()),
                                 .y = counting_axis("row", matrix.rows(), 0),
                                 .bottom_right = {1.0 * across.pixels, bottom}},
                                {.x = {.name = strip_name},
                                 .top_left = {1.0 * across.pixels + gap, 0},
                                 .bottom_right = {1.0 * picture.width(), bottom}}};
  constexpr auto area = Annotations::LegendEntry::Symbol::area;
  picture.annotations.legend = {{shade_of(1, most), "an entry", area}};
  if (most > 1)
    picture.annotations.legend.push_back({shade_of(most, most), fmt::format("{} in one place", most), area});
  return picture;
}

Picture draw_pattern(const SparseMatrix& matrix, const Array<float>& values, const char* strip_name) {
  if (values.size() == 0) return draw_pattern(matrix, [](Index) { return Colour{}; }, strip_name);
  const Axis down = axis_of(matrix.rows(), matrix);
  std::vector<float> shown(down.cells());
  for (Index row = 0; row < values.size(); ++row) {
    float& largest = shown[down.cell_of_item(row)];
    if (std::isnan(values[row]) || std::abs(values[row]) > std::abs(largest)) largest = values[row];
  }
  const Picture ramp = colour_map(Array<float>(shown));
  Picture picture = draw_pattern(
      matrix, [&](Index row) { return ramp.at(static_cast<int>(down.cell_of_item(row)), 0); }, strip_name);
  picture.annotations.colour_bar = ramp.annotations.colour_bar;
  if (auto& bar = picture.annotations.colour_bar)
    bar->name = fmt::format("{}{}", strip_name,
                            down.cells() < down.items ? ": the largest in size among neighbouring rows" : "");
  return picture;
}

Picture draw_bars(const std::vector<Index>& counts, const char* place_name, const char* count_name) {
  constexpr Colour bar_colour{0, 114, 178};
  Picture picture(640, 320);
  if (counts.empty()) return picture;
  const Axis across{std::ssize(counts), picture.width()};
  std::vector<Index> tallest(across.cells());
  for (Index bar = 0; bar < across.items; ++bar) {
    Index& cell = tallest[across.cell_of_item(bar)];
    cell = std::max(cell, counts[bar]);
  }

  // Half a decade of margin below 1 and above the tallest.
  const Index most = std::max<Index>(std::ranges::max(tallest), 1);
  const auto top_of = [&](Index count) {
    return static_cast<int>(picture.height() * (1 - (std::log10(count) + 0.5) / (std::log10(most) + 1)));
  };
  const bool has_gaps = 4 * across.cells() <= across.pixels;
  for (int x = 0; x < picture.width(); ++x) {
    for (Index decade = 1; decade <= most; decade *= 10) picture.set(x, top_of(decade), {200, 200, 200});
    const Index cell = across.cell_of_pixel(x);
    if (tallest[cell] == 0 || (has_gaps && across.cell_of_pixel(x + 1) != cell)) continue;
    for (int y = top_of(tallest[cell]); y < picture.height(); ++y) picture.set(x, y, bar_colour);
  }
  const double margin = std::sqrt(10.0);
  picture.annotations.panels = {
      {counting_axis(place_name, 0, across.items),
       {count_name, 1 / margin, most * margin, Annotations::Axis::Scale::logarithmic}}};
  picture.annotations.legend = {{bar_colour, fmt::format("{} of each {}", count_name, place_name),
                                 Annotations::LegendEntry::Symbol::area}};
  return picture;
}

}  // namespace gpuduel::sparse

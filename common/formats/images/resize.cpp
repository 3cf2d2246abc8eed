#include "formats/images/resize.hpp"

#include <algorithm>
#include <array>

namespace gpuduel {
namespace {

/// Along one side, the old pixels of a new one.
struct OldPixels {
  OldPixels(Index pixel, Index new_side, Index old_side)
      : begin(static_cast<int>(pixel * old_side / new_side)),
        end(std::max(begin + 1, static_cast<int>((pixel + 1) * old_side / new_side))) {}

  int begin;
  int end;
};

Colour mean_colour(const Picture& picture, OldPixels columns, OldPixels rows) {
  std::array<Index, 3> sums{};
  for (int y = rows.begin; y < rows.end; ++y) {
    for (int x = columns.begin; x < columns.end; ++x) {
      const Colour colour = picture.at(x, y);
      sums = {sums[0] + colour.red, sums[1] + colour.green, sums[2] + colour.blue};
    }
  }
  const auto mean = [&](Index sum) {
    return static_cast<std::uint8_t>(sum / (columns.end - columns.begin) / (rows.end - rows.begin));
  };
  return {mean(sums[0]), mean(sums[1]), mean(sums[2])};
}

}  // namespace

Picture resized(const Picture& picture, int width, int height) {
  Picture result(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      result.set(x, y, mean_colour(picture, {x, width, picture.width()}, {y, height, picture.height()}));
  }
  return result;
}

}  // namespace gpuduel

// The tiles within which the tuned variants of `voronoi` cull.
#pragma once

#include <algorithm>
#include <cmath>

#include "geometry/frame.hpp"

namespace gpuduel {

/// A tile has 1,024 cells: 32 x 32, or 128 x 8, or 8 x 128.
inline constexpr int cells_in_tile = 1024;
inline constexpr int narrow_tile = 8;
inline constexpr int square_tile = 32;
inline constexpr int wide_tile = 128;

/// A tile's candidates grow with the square of its longer side in the plane. So narrow cells get wide tiles.
inline int tile_width_for(const PlacedGrid& grid) {
  if (grid.xs.size() == 1 || grid.ys.size() == 1) return square_tile;
  const auto step_of = [](const Array<float>& centres) {
    return (centres[centres.size() - 1] - centres[0]) / static_cast<float>(centres.size() - 1);
  };
  if (step_of(grid.ys) > 4 * step_of(grid.xs)) return wide_tile;
  if (step_of(grid.xs) > 4 * step_of(grid.ys)) return narrow_tile;
  return square_tile;
}

/// Every tile reads every site, and on a small grid many are its candidates. Past this, a sort repays itself.
inline Index most_unsorted_sites(GridSize grid) {
  const double mean_side = std::sqrt(static_cast<double>(element_count(grid.shape())));
  return std::clamp<Index>(std::lround(4 * mean_side), 512, 8192);
}

}  // namespace gpuduel

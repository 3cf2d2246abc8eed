// How points and cell centres become the floats that every backend compares.
#pragma once

#include <optional>
#include <vector>

#include <gpuduel/picture.hpp>
#include <gpuduel/plane.hpp>

#include "geometry/space.hpp"

namespace gpuduel {

/// The smallest rectangle that holds the points.
Bounds box_of(const Array<double>& points);

/// The smallest rectangle that holds both.
Bounds box_around(const Bounds& a, const Bounds& b);

/// The given bounds, or else the points' box with a margin of 5% on each side.
Bounds bounds_for(const Array<double>& points, const std::optional<Bounds>& given);

/// Throws InputError for bounds with no area.
void require_valid_bounds(const std::optional<Bounds>& given);

/// The same, and for a grid with no cell.
void require_valid_grid(GridSize grid, const std::optional<Bounds>& given);

/// Throws InputError unless a float can hold distances between coordinates of this size.
void require_fitting_reach(double reach);

/// Throws InputError for an empty grid, bounds with no area, or distances that a float cannot hold.
void require_placeable(const Array<double>& points, GridSize grid, const std::optional<Bounds>& given);

/// The largest power of two that leaves `reach` below 1/4, so that any squared distance is below 1.
double scale_for(double reach);

/// Coordinates moved so that the centre of the bounds is the origin, scaled by scale_for, and only then
/// rounded to float. So points far from the origin lose no digits.
struct PlacedGrid {
  PlacedGrid(const Array<double>& original, GridSize grid, const std::optional<Bounds>& given);

  /// x and y of each point.
  Array<float> points;
  /// The centres of the grid's columns and of its rows, both rising.
  Array<float> xs;
  Array<float> ys;
  /// Turns a distance back into the original units.
  float unscale;
};

/// The centres of `cells` equal steps from `low` to `high`, neither moved nor scaled.
Array<float> cell_centres(double low, double high, Index cells);

/// The conditioning of a PlacedGrid, for points that need no grid.
struct Placement {
  /// Puts the origin at the centre of `box`, and scales so that `seen` lies within 1/4 of it.
  Placement(const Box3& box, const Box3& seen);

  Point3 place(Point3 point) const { return scale * (point - centre); }
  Box3 place(const Box3& box) const { return {place(box.low), place(box.high)}; }
  Point3 original(Point3 placed) const { return (1 / scale) * placed + centre; }
  Box3 original(const Box3& placed) const { return {original(placed.low), original(placed.high)}; }

  /// Adds words_of_point numbers for each row.
  void append(const Array<double>& points, std::vector<double>& placed) const;

  /// The same for each set in turn, rounded for a device.
  Array<float> floats_of(const std::vector<Array<double>>& sets) const;

  Point3 centre;
  double reach = 0;
  double scale = 1;
};

/// Where a point lies in a picture of `bounds`, with y upwards.
Pixel pixel_of(double x, double y, const Bounds& bounds, const Picture& picture);

/// The axes of such a picture, for points whose x and y are the first two columns of the input.
Annotations::Panel panel_of(const Bounds& bounds);

/// Dots that shrink as they get more crowded.
void draw_points(const Array<double>& points, const Bounds& bounds, Picture& picture, Colour colour);

}  // namespace gpuduel

// How points and cell centres become the floats that every backend compares.
#pragma once

#include <optional>

#include <gpuduel/picture.hpp>
#include <gpuduel/plane.hpp>

namespace gpuduel {

/// The smallest rectangle that holds the points.
Bounds box_of(const Array<double>& points);

/// The given bounds, or else the points' box with a margin of 5% on each side.
Bounds bounds_for(const Array<double>& points, const std::optional<Bounds>& given);

/// Throws InputError for an empty grid, bounds with no area, or distances that a float cannot hold.
void require_valid_scene(const Array<double>& points, GridSize grid, const std::optional<Bounds>& given);

/// The largest power of two that leaves `reach` below 1/4, so that any squared distance is below 1.
double scale_for(double reach);

/// Coordinates moved so that the centre of the bounds is the origin, scaled by scale_for, and only then
/// rounded to float. So points far from the origin lose no digits.
struct Scene {
  Scene(const Array<double>& original, GridSize grid, const std::optional<Bounds>& given);

  /// x and y of each point.
  Array<float> points;
  /// The centres of the grid's columns and of its rows, both rising.
  Array<float> xs;
  Array<float> ys;
  /// Turns a distance back into the original units.
  float unscale;
};

/// Where a point lies in a picture of `bounds`, with y upwards.
Pixel pixel_of(double x, double y, const Bounds& bounds, const Picture& picture);

}  // namespace gpuduel

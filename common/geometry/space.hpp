// Points and boxes in 3D. A point of the plane has z = 0, so that one piece of host code serves both.
#pragma once

#include <cmath>
#include <span>

#include <gpuduel/array.hpp>
#include <gpuduel/plane.hpp>

namespace gpuduel {

struct Point3 {
  double x = 0;
  double y = 0;
  double z = 0;

  /// From two or three coordinates.
  static Point3 of(std::span<const double> coordinates) {
    return {.x = coordinates[0], .y = coordinates[1], .z = coordinates.size() > 2 ? coordinates[2] : 0};
  }
  static Point3 of_row(const Array<double>& points, Index row) {
    return of({points.begin() + row * points.columns(), static_cast<std::size_t>(points.columns())});
  }

  double& operator[](Index axis) { return this->*members[axis]; }
  double operator[](Index axis) const { return this->*members[axis]; }

  friend Point3 operator+(Point3 a, Point3 b) { return {.x = a.x + b.x, .y = a.y + b.y, .z = a.z + b.z}; }
  friend Point3 operator-(Point3 a, Point3 b) { return {.x = a.x - b.x, .y = a.y - b.y, .z = a.z - b.z}; }
  friend Point3 operator*(double by, Point3 a) { return {.x = by * a.x, .y = by * a.y, .z = by * a.z}; }
  friend double dot(Point3 a, Point3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend double length(Point3 a) { return std::sqrt(dot(a, a)); }
  friend Point3 normalised(Point3 a) { return (1 / length(a)) * a; }
  friend Point3 cross(Point3 a, Point3 b) {
    return {.x = a.y * b.z - a.z * b.y, .y = a.z * b.x - a.x * b.z, .z = a.x * b.y - a.y * b.x};
  }

  using Member = double Point3::*;
  static constexpr Member members[] = {&Point3::x, &Point3::y, &Point3::z};
};

struct Box3 {
  Box3() = default;
  Box3(Point3 least, Point3 greatest) : low(least), high(greatest) {}
  Box3(const Bounds& flat) : low{.x = flat.x0, .y = flat.y0}, high{.x = flat.x1, .y = flat.y1} {}

  /// The smallest box that holds the points, which have two or three columns. There must be some.
  static Box3 around(const Array<double>& points);
  static Box3 around(const Box3& a, const Box3& b);

  Point3 centre() const { return 0.5 * (low + high); }
  Point3 sides() const { return high - low; }
  double longest_side() const;

  /// As seen along z.
  Bounds flat() const { return {.x0 = low.x, .y0 = low.y, .x1 = high.x, .y1 = high.y}; }

  Point3 low;
  Point3 high;
};

/// On a device a point in 3D has an unused fourth float, so that one load or one texel holds it.
constexpr int words_of_point(Index dimensions) { return dimensions == 3 ? 4 : 2; }

}  // namespace gpuduel

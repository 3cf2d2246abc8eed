// A picture of things in 3D: three panels side by side, each looking along one axis, all to one scale.
#pragma once

#include <array>
#include <string>
#include <vector>

#include <gpuduel/picture.hpp>

#include "geometry/space.hpp"

namespace gpuduel {

class Projections {
 public:
  static constexpr Colour first_set{.red = 60, .green = 100, .blue = 170};
  static constexpr Colour second_set{.red = 255, .green = 170, .blue = 0};

  /// The panels show x against y, x against z and y against z. Without names, these are the input's columns.
  explicit Projections(const Box3& seen, const std::vector<std::string>& axis_names = {});

  /// Rows of x, y and z, with an entry in the legend.
  void add_points(const Array<double>& points, Colour colour, const std::string& name);

  // These mark the answer.
  void mark_dots(const std::vector<Point3>& points);
  void mark_lines(const std::vector<Point3>& through);
  void mark_sphere(Point3 centre, double radius);

  /// `marked` says in the legend what the marks are.
  Picture finish(const std::string& title, const std::string& marked);

 private:
  Pixel pixel_in(int panel, Point3 point) const;
  void mark_in_each_panel(Annotations::Mark mark, const std::vector<Point3>& points);

  Picture picture_;
  Point3 middle_;
  /// Of a panel, in the points' units.
  double half_side_;
};

}  // namespace gpuduel

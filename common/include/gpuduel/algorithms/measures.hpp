// Measures of a point set's shape. Each is the best value of an envelope, over all directions u or all
// centres c. W(u) is the points' extent along u, and d is a point's distance from c.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>
#include <gpuduel/plane.hpp>

namespace gpuduel {

struct Algorithm;

/// The input and the output of every measure.
struct ShapeMeasure {
  struct Input {
    /// One row of x and y for each point, and of z if `dimensions` is 3.
    Array<double> points;
    /// The second set of PenetrationDepth.
    Array<double> others;
    /// The gap allowed between the bounds: times L for a length, L^2 for an area, L^3 for a volume and n L
    /// for a sum, where L is the longest side of the points' box.
    double tolerance = 1e-4;
    /// Where centres are sought. Unset: the points' box, grown by L all round.
    std::optional<Bounds> bounds;
    /// The most cells to evaluate. A search that reaches it returns wider bounds.
    Index work_limit = Index{1} << 20;
    /// 2 or 3. Unset means 2.
    std::optional<int> dimensions;
    /// The least and the greatest z of a centre. In 3D it goes with `bounds`.
    std::optional<std::array<double, 2>> z_bounds;
  };

  struct Output {
    double value = 0;
    /// The true value lies between these, rounding included.
    double lower = 0;
    double upper = 0;
    /// The unit direction or the centre that gives `value`.
    Array<double> where;
    /// How many cells were evaluated. It depends on the variant.
    Index cells = 0;
    /// Only of a BoundingBox in 3D: a row for the direction of each edge. The first is `where`.
    std::optional<Array<double>> axes;
  };
};

/// max W(u)
struct Diameter : ShapeMeasure {
  static constexpr std::string_view name = "diameter";
  static Algorithm contract();
};

/// min W(u)
struct Width : ShapeMeasure {
  static constexpr std::string_view name = "width";
  static Algorithm contract();
};

/// min W(u) W(v), or in 3D min W(u) W(v) W(w), with the directions at right angles
struct BoundingBox : ShapeMeasure {
  static constexpr std::string_view name = "bounding-box";
  static Algorithm contract();
};

/// min max d
struct EnclosingBall : ShapeMeasure {
  static constexpr std::string_view name = "enclosing-ball";
  static Algorithm contract();
};

/// min sum d
struct OneMedian : ShapeMeasure {
  static constexpr std::string_view name = "one-median";
  static Algorithm contract();
};

/// min (max d - min d)
struct Annulus : ShapeMeasure {
  static constexpr std::string_view name = "annulus";
  static Algorithm contract();
};

/// min sum |d - median d|
struct FitCircle : ShapeMeasure {
  static constexpr std::string_view name = "fit-circle";
  static Algorithm contract();
};

/// max(0, min (max p.u - min q.u)), with p in `points` and q in `others`
struct PenetrationDepth : ShapeMeasure {
  static constexpr std::string_view name = "penetration-depth";
  static Algorithm contract();
};

}  // namespace gpuduel

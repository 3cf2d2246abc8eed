// A shape measure is a small description. The search is written once, against an Evaluator that each backend
// implements. docs/algorithms/measures.md proves the bounds.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include <gpuduel/algorithms/measures.hpp>

#include "geometry/evaluation.hpp"
#include "geometry/frame.hpp"

namespace gpuduel::measure {

using Input = ShapeMeasure::Input;
using Output = ShapeMeasure::Output;

using Point = Point3;
using Axes = std::array<Point, 3>;

inline int dimensions_of(const Input& input) { return static_cast<int>(input.points.columns()); }

inline Axes axes_in(const Array<double>& rows) {
  return {Point::of_row(rows, 0), Point::of_row(rows, 1), Point::of_row(rows, 2)};
}

struct Sample {
  Point place;
  std::array<float, 4> question{};
};

using Answer = std::array<double, 4>;

/// Runs evaluations of any length over the points of one Frame.
class Evaluator {
 public:
  Evaluator() = default;
  virtual ~Evaluator() = default;
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  virtual std::vector<Answer> evaluate(Evaluation evaluation, const std::vector<Sample>& samples) = 0;
};

struct Description;

/// An input in the moved and scaled coordinates in which the search works. A point of its domain is
/// - a centre; or
/// - in 2D, the angle x of a direction; or
/// - in 3D, the direction of (x, y) on face number z of a cube; or
/// - for a box in 3D, the rotation by the quaternion (x, y, z, 1).
struct Frame {
  Frame(const Description& measure, const Input& input);

  /// words_of_point numbers for each of `points`, and then of `others`.
  std::vector<double> placed(const Input& input) const {
    std::vector<double> words;
    placement.append(input.points, words);
    if (count > first_count) placement.append(input.others, words);
    return words;
  }

  /// The centre or the unit direction that a point of the domain stands for.
  Point place_of(Point cell) const;

  /// The way back, from a direction or a centre in the original units. One direction tells no rotation.
  Point cell_of(Point where) const;

  /// The directions of a box's edges.
  Axes axes_of(Point cell) const;

  /// In the original units.
  double asked_gap() const { return allowed_gap * unscale; }

  /// No point is farther than this from `centre`.
  double reach_from(Point centre) const;

  Family family;
  int dimensions;
  Index first_count;
  Index count;
  Placement placement;
  Box3 box;
  Box3 domain;
  /// How many faces of a cube repeat the domain, if it is of directions in 3D.
  int faces = 0;
  /// Turns the objective back into the original units.
  double unscale;
  double allowed_gap;

 private:
  Frame(const Description& measure, const Input& input, const Box3& original);
};

/// A centre that has been tried, and the `low` and `high` of its Reading.
struct Parent {
  Point centre;
  double low = 0;
  double high = 0;
};

/// Equal boxes of the domain.
struct Cells {
  std::vector<Point> centres;
  Point half;
  /// None, or one for each of so many equal runs of the cells. They tell where to look first, and no bound
  /// rests on them.
  std::vector<Parent> parents;

  const Parent& parent_of(std::size_t cell) const {
    return parents[cell / (centres.size() / parents.size())];
  }
};

/// What a combining step learns at the centre of a cell.
struct Reading {
  /// The lower and the upper envelope; for a median, its bracket.
  double low = 0;
  double high = 0;
  /// The same at a right angle.
  double low_across = 0;
  double high_across = 0;
  /// The extent at a right angle to both, in 3D.
  double depth = 0;
  double sum = 0;
  /// The most that the sum can fall within the cell.
  double fall = 0;
  /// How much the sum may be too low, because its median is only bracketed.
  double doubt = 0;
};

/// What an objective needs to know of a cell.
struct Cell {
  int dimensions;
  /// To a corner. A direction or a quaternion in the cell is at most this angle from the centre's.
  double radius;
  /// Of the points' box.
  double diagonal;
  /// The most that rounding changes one distance or one projection, and a sum of them.
  double value_error;
  double sum_error;
};

struct Estimate {
  /// At the cell's centre.
  double value;
  /// If the optimum lies in the cell, it is no better than this.
  double bound;
  /// The most that rounding changed either.
  double error;
};

enum class Unit { length, area_or_volume, sum };
enum class Figure { pair, strip, box, disc, centre, ring };

struct Description {
  std::string_view name;
  std::string_view summary;
  /// The domain: this share of all directions, or with 0, centres.
  double turn = 0;
  bool takes_two_sets = false;
  /// No point inside the hull of its set ever decides the objective.
  bool needs_only_hull = false;
  /// The combining step, and the evaluations that it uses.
  std::vector<Reading> (*read)(Evaluator&, const Frame&, const Cells&) = nullptr;
  std::vector<Combine> combines{Combine::extremes};
  Estimate (*objective)(const Reading&, const Cell&) = nullptr;
  bool seeks_largest = false;
  Unit unit = Unit::length;
  Figure figure = Figure::centre;

  Family family() const { return turn == 0 ? Family::distance : Family::projection; }
  bool seeks_centre() const { return family() == Family::distance; }
  bool needs_median() const { return combines.front() == Combine::counts; }
  bool has_axes(int dimensions) const { return figure == Figure::box && dimensions == 3; }
  const char* name_of_where() const { return seeks_centre() ? "centre" : "direction"; }
  Index point_count(const Input& input) const {
    return input.points.rows() + (takes_two_sets ? input.others.rows() : 0);
  }
};

const std::vector<Description>& descriptions();

Cell cell_at(const Frame& frame, Point centre, Point half);

/// Branch and bound: halves every cell that could still hold a value better by more than the allowed gap.
Output refine(const Description& measure, const Frame& frame, Index work_limit, Evaluator& evaluator);

}  // namespace gpuduel::measure

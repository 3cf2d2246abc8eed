#include "algorithms/measures/checks.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <gpuduel/generate.hpp>

#include "algorithms/measures/reference.hpp"

namespace gpuduel::measure {
namespace {

Verdict fault(std::string output, std::string expected, std::string got) {
  return {.rule = Rule::within_bound,
          .mismatch =
              Mismatch{.output = std::move(output), .expected = std::move(expected), .got = std::move(got)}};
}

/// Far from the origin, even a double holds a centre only this closely.
double rounding_of(const Description& measure, Point where) {
  return measure.seeks_centre() ? 0x1p-52 * (std::abs(where.x) + std::abs(where.y) + std::abs(where.z)) : 0;
}

bool is_in_domain(const Description& measure, const Reference& reference, Point where) {
  if (!measure.seeks_centre()) return std::abs(length(where) - 1) < 1e-12;
  const Box3& domain = reference.frame().domain;
  const Point cell = reference.frame().cell_of(where);
  const double margin = rounding_of(measure, where) * reference.frame().placement.scale;
  const auto is_within = [&](int axis) {
    return cell[axis] >= domain.low[axis] - margin && cell[axis] <= domain.high[axis] + margin;
  };
  return std::isfinite(margin) && is_within(0) && is_within(1) && is_within(2);
}

/// Three unit vectors at right angles, of which `where` is the first.
bool are_axes(const std::optional<Array<double>>& rows, Point where) {
  if (!rows || rows->shape() != Shape{3, 3}) return false;
  const Axes axes = axes_in(*rows);
  double error = length(axes[0] - where);
  for (std::size_t i = 0; i < 3; ++i)
    error += std::abs(length(axes.at(i)) - 1) + std::abs(dot(axes.at(i), axes.at((i + 1) % 3)));
  return error < 1e-11;
}

struct Interval {
  double lower;
  double upper;
};

/// The objective at an output's direction, axes or centre, in the original units.
Interval objective_at(const Description& measure, Reference& reference, const Output& output) {
  const Frame& frame = reference.frame();
  if (measure.has_axes(frame.dimensions)) {
    const double volume = reference.volume_along(axes_in(*output.axes));
    return {.lower = volume, .upper = volume};
  }
  const Point where = Point::of(output.where.values());
  const Point cell = frame.cell_of(where);
  const Reading reading = reference.read({cell}, 0).front();
  const double value = reference.estimate(cell, reading).value;
  const double slack =
      rounding_of(measure, where) * (measure.unit == Unit::sum ? static_cast<double>(frame.count) : 2);
  return {.lower = value - slack, .upper = value + reading.doubt * frame.unscale + slack};
}

/// Only a search that the reference finds hard may stop short.
double widest_gap(const Reference& reference, const Input& input, const Output& known) {
  const double asked = reference.reachable_gap(known.where);
  const double gap = known.upper - known.lower;
  const Index one_more_halving = known.cells << reference.frame().dimensions;
  return gap > asked || one_more_halving > input.work_limit ? 4 * std::max(gap, asked) : asked;
}

/// The output's bounds must be close, overlap `optimum`, and hold its value and the objective at its `where`.
Verdict check_output(const Description& measure, Reference& reference, Interval optimum, double most_gap,
                     const Output& got) {
  if (got.lower > optimum.upper)
    return fault("lower", fmt::format("at most {}", optimum.upper), to_text(got.lower));
  if (got.upper < optimum.lower)
    return fault("upper", fmt::format("at least {}", optimum.lower), to_text(got.upper));
  const bool is_enclosed = got.lower <= got.value && got.value <= got.upper;
  if (!is_enclosed) return fault("value", fmt::format("{} to {}", got.lower, got.upper), to_text(got.value));
  if (got.upper - got.lower > most_gap)
    return fault("upper", fmt::format("at most {:.3g} above {}", most_gap, got.lower), to_text(got.upper));

  const char* const name = measure.name_of_where();
  const int dimensions = reference.frame().dimensions;
  if (got.where.size() != dimensions)
    return fault(name, dimensions == 3 ? "three numbers" : "two numbers", to_text(got.where.size()));
  const Point where = Point::of(got.where.values());
  const std::string shown = to_text(got.where.to_vector());
  if (!is_in_domain(measure, reference, where))
    return fault(name, measure.seeks_centre() ? "one in the bounds" : "a unit vector", shown);
  if (measure.has_axes(dimensions) && !are_axes(got.axes, where)) {
    return fault("axes", "three unit vectors at right angles, the direction first",
                 got.axes ? to_text(got.axes->to_vector()) : "none");
  }
  const Interval reached = objective_at(measure, reference, got);
  if (reached.lower <= got.upper && reached.upper >= got.lower) return {.rule = Rule::within_bound};
  return fault(name, fmt::format("one with a value from {} to {}", got.lower, got.upper),
               fmt::format("{}, with {}", shown, reached.lower));
}

/// Cuts the points' box into strips along each axis, `cuts` of them across each other axis, and returns the
/// rows of the two outermost points of each strip. Their hull is within a strip's width of the whole set's.
std::vector<Index> outline_of(const Array<double>& points, Index cuts) {
  constexpr Index none = -1;
  const Box3 box = Box3::around(points);
  const Index dimensions = points.columns();
  const auto cut_of = [&](Index row, Index axis) {
    const double side = box.sides()[axis];
    const double share = side > 0 ? (points(row, axis) - box.low[axis]) / side : 0;
    return std::min(static_cast<Index>(share * static_cast<double>(cuts)), cuts - 1);
  };
  std::vector<Index> rows(2 * dimensions * cuts * (dimensions == 3 ? cuts : 1), none);
  for (Index axis = 0; axis < dimensions; ++axis) {
    for (Index row = 0; row < points.rows(); ++row) {
      Index strip = axis;
      for (Index turn = 1; turn < dimensions; ++turn)
        strip = strip * cuts + cut_of(row, (axis + turn) % dimensions);
      Index& lowest = rows[2 * strip];
      Index& highest = rows[2 * strip + 1];
      if (lowest == none || points(row, axis) < points(lowest, axis)) lowest = row;
      if (highest == none || points(row, axis) > points(highest, axis)) highest = row;
    }
  }
  std::erase(rows, none);
  return rows;
}

/// A random sample, and the outline, which decides every measure that is no sum. A sum would be biased by it,
/// so it gets only the few points that keep the box the same. A search in 3D takes far more cells, and so
/// fewer points.
Array<double> subset_of(const Description& measure, const Array<double>& points) {
  const bool is_3d = points.columns() == 3;
  const Index sample_size = is_3d ? 4096 : 16384;
  const Index cuts = is_3d ? 32 : 2048;
  if (points.rows() <= sample_size) return points;
  std::vector<Index> rows = outline_of(points, measure.unit == Unit::sum ? 1 : cuts);
  const auto count = static_cast<std::uint64_t>(points.rows());
  for (Index i = 0; i < sample_size; ++i) rows.push_back(static_cast<Index>(random_bits(0, i) % count));
  std::vector<double> chosen;
  for (const Index row : rows) {
    for (Index axis = 0; axis < points.columns(); ++axis) chosen.push_back(points(row, axis));
  }
  return {{std::ssize(rows), points.columns()}, std::move(chosen)};
}

}  // namespace

Judge<ShapeMeasure> judge(const Description& measure, const Input& input) {
  Reference search(measure, input);
  const Output known = search.solve();
  const Interval optimum{.lower = known.lower, .upper = known.upper};
  return [&measure, input, optimum, most_gap = widest_gap(search, input, known)](const Output& got) {
    Reference reference(measure, input);
    return check_output(measure, reference, optimum, most_gap, got);
  };
}

Verdict check_by_subset(const Description& measure, const Input& input, const Output& got) {
  Input subset = input;
  subset.points = subset_of(measure, input.points);
  subset.others = subset_of(measure, input.others);
  Reference search(measure, subset);
  const Output found = search.solve();

  Reference whole(measure, input);
  const double growth = measure.unit == Unit::sum ? static_cast<double>(whole.frame().count) /
                                                        static_cast<double>(search.frame().count)
                                                  : 1;
  // The optimum is at least as good as any one place.
  const Interval there = objective_at(measure, whole, found);
  const Interval optimum = measure.seeks_largest ? Interval{.lower = there.lower, .upper = HUGE_VAL}
                                                 : Interval{.lower = -HUGE_VAL, .upper = there.upper};
  return check_output(measure, whole, optimum, growth * widest_gap(search, subset, found), got);
}

}  // namespace gpuduel::measure

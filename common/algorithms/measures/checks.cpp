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
  return measure.seeks_centre() ? 0x1p-52 * (std::abs(where.x) + std::abs(where.y)) : 0;
}

bool is_in_domain(const Description& measure, const Reference& reference, Point where) {
  if (!measure.seeks_centre()) return std::abs(std::hypot(where.x, where.y) - 1) < 1e-12;
  const Bounds& domain = reference.frame().domain;
  const Point cell = reference.cell_for(where);
  const double margin = rounding_of(measure, where) * reference.frame().placement.scale;
  return std::isfinite(margin) && cell.x >= domain.x0 - margin && cell.x <= domain.x1 + margin &&
         cell.y >= domain.y0 - margin && cell.y <= domain.y1 + margin;
}

struct Interval {
  double lower;
  double upper;
};

/// The objective at one direction or centre, in the original units.
Interval objective_at(const Description& measure, Reference& reference, Point where) {
  const Frame& frame = reference.frame();
  const Point cell = reference.cell_for(where);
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
  return gap > asked || 4 * known.cells > input.work_limit ? 4 * std::max(gap, asked) : asked;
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
  if (got.where.size() != 2) return fault(name, "two numbers", to_text(got.where.size()));
  const Point where{.x = got.where[0], .y = got.where[1]};
  const std::string shown = to_text(got.where.to_vector());
  if (!is_in_domain(measure, reference, where))
    return fault(name, measure.seeks_centre() ? "one in the bounds" : "a unit vector", shown);
  const Interval reached = objective_at(measure, reference, where);
  if (reached.lower <= got.upper && reached.upper >= got.lower) return {.rule = Rule::within_bound};
  return fault(name, fmt::format("one with a value from {} to {}", got.lower, got.upper),
               fmt::format("{}, with {}", shown, reached.lower));
}

/// Cuts the points' box into strips along each axis, and returns the rows of the two outermost points of
/// each. Their hull is within one strip's width of the whole set's.
std::vector<Index> outline_of(const Array<double>& points, Index strips) {
  constexpr Index none = -1;
  const Bounds box = box_of(points);
  std::vector<Index> rows(4 * strips, none);
  for (const Index axis : {0, 1}) {
    const double start = axis == 0 ? box.x0 : box.y0;
    const double length = axis == 0 ? box.width() : box.height();
    for (Index row = 0; row < points.rows(); ++row) {
      const double share = length > 0 ? (points(row, axis) - start) / length : 0;
      const Index strip =
          axis * strips + std::min(static_cast<Index>(share * static_cast<double>(strips)), strips - 1);
      Index& lowest = rows[2 * strip];
      Index& highest = rows[2 * strip + 1];
      if (lowest == none || points(row, 1 - axis) < points(lowest, 1 - axis)) lowest = row;
      if (highest == none || points(row, 1 - axis) > points(highest, 1 - axis)) highest = row;
    }
  }
  std::erase(rows, none);
  return rows;
}

/// A random sample, and the outline, which decides every measure that is no sum. A sum would be biased by it,
/// so it gets only the four points that keep the box the same.
Array<double> subset_of(const Description& measure, const Array<double>& points) {
  constexpr Index sample_size = Index{1} << 14;
  if (points.size() <= 2 * sample_size) return points;
  std::vector<Index> rows = outline_of(points, measure.unit == Unit::sum ? 1 : 2048);
  const auto count = static_cast<std::uint64_t>(points.rows());
  for (Index i = 0; i < sample_size; ++i) rows.push_back(static_cast<Index>(random_bits(0, i) % count));
  std::vector<double> chosen;
  for (const Index row : rows) chosen.insert(chosen.end(), {points(row, 0), points(row, 1)});
  return {{std::ssize(rows), 2}, std::move(chosen)};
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
  const Interval there = objective_at(measure, whole, {.x = found.where[0], .y = found.where[1]});
  const Interval optimum = measure.seeks_largest ? Interval{.lower = there.lower, .upper = HUGE_VAL}
                                                 : Interval{.lower = -HUGE_VAL, .upper = there.upper};
  return check_output(measure, whole, optimum, growth * widest_gap(search, subset, found), got);
}

}  // namespace gpuduel::measure

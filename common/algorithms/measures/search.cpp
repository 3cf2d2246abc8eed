#include <algorithm>
#include <cmath>
#include <numbers>

#include "algorithms/measures/measure.hpp"
#include "numerics/rounding.hpp"

namespace gpuduel::measure {
namespace {

constexpr std::size_t first_cells = 64;
constexpr int zooms = 3;

Bounds box_of_all(const Description& measure, const Input& input) {
  const Bounds box = box_of(input.points);
  return measure.takes_two_sets ? box_around(box, box_of(input.others)) : box;
}

double longer_side(const Bounds& box) { return std::max(box.width(), box.height()); }

Bounds grown(const Bounds& box) {
  const double by = longer_side(box);
  return {.x0 = box.x0 - by, .y0 = box.y0 - by, .x1 = box.x1 + by, .y1 = box.y1 + by};
}

Placement placement_for(const Description& measure, const Input& input) {
  const Bounds box = box_of_all(measure, input);
  if (measure.family() == Family::projection) return {box, box};
  return {box, box_around(box, input.bounds.value_or(grown(box)))};
}

/// Halves each side that is not much shorter than the other, so that cells become nearly square.
Cells halved(const Cells& cells) {
  const bool along_x = 2 * cells.half.x >= cells.half.y;
  const bool along_y = 2 * cells.half.y > cells.half.x;
  Cells halves{.half = {.x = cells.half.x / (along_x ? 2 : 1), .y = cells.half.y / (along_y ? 2 : 1)}};
  const auto steps = [](bool halves_it, double half) {
    return halves_it ? std::vector{-half, half} : std::vector{0.0};
  };
  const std::vector<double> across = steps(along_x, halves.half.x);
  const std::vector<double> up = steps(along_y, halves.half.y);
  for (const Point& centre : cells.centres) {
    for (const double dy : up) {
      for (const double dx : across) halves.centres.push_back({.x = centre.x + dx, .y = centre.y + dy});
    }
  }
  return halves;
}

Cells cover(const Bounds& domain) {
  Cells cells{.centres = {{.x = (domain.x0 + domain.x1) / 2, .y = (domain.y0 + domain.y1) / 2}},
              .half = {.x = domain.width() / 2, .y = domain.height() / 2}};
  while (cells.centres.size() < first_cells) cells = halved(cells);
  return cells;
}

/// Minimises; a measure that seeks the largest value comes here negated.
class Search {
 public:
  Search(const Description& measure, const Frame& frame)
      : measure_(measure), frame_(frame), sign_(measure.seeks_largest ? -1 : 1) {}

  /// Keeps the best of the cells' centres.
  std::vector<Estimate> try_centres(const Cells& cells, const std::vector<Reading>& readings) {
    std::vector<Estimate> estimates;
    for (std::size_t i = 0; i < readings.size(); ++i) {
      const Estimate& estimate = estimates.emplace_back(
          measure_.objective(readings[i], cell_at(frame_, cells.centres[i], cells.half)));
      const double certain = sign_ * estimate.value + readings[i].doubt + estimate.error;
      if (certain < reached_) {
        reached_ = certain;
        value_ = estimate.value;
        best_ = cells.centres[i];
        best_half_ = cells.half;
      }
    }
    return estimates;
  }

  /// Returns the cells that stay open.
  Cells visit(const Cells& cells, const std::vector<Reading>& readings) {
    const std::vector<Estimate> estimates = try_centres(cells, readings);
    Cells open{.half = cells.half};
    open_bound_ = no_bound;
    for (std::size_t i = 0; i < estimates.size(); ++i) {
      // No measure is negative.
      const double bound = sign_ * std::max(estimates[i].bound - sign_ * estimates[i].error, 0.0);
      // Halving cannot close a gap that is mostly rounding.
      if (reached_ - bound <= std::max(0.999 * frame_.allowed_gap, 3 * estimates[i].error)) {
        closed_bound_ = std::min(closed_bound_, bound);
      } else {
        open_bound_ = std::min(open_bound_, bound);
        open.centres.push_back(cells.centres[i]);
      }
    }
    return open;
  }

  /// Finer cells around the best centre, and finer again each time.
  Cells zoom_in() {
    Bounds window{.x0 = best_.x - 2 * best_half_.x,
                  .y0 = best_.y - 2 * best_half_.y,
                  .x1 = best_.x + 2 * best_half_.x,
                  .y1 = best_.y + 2 * best_half_.y};
    if (const Bounds& domain = frame_.domain; frame_.family == Family::distance) {
      window = {.x0 = std::max(window.x0, domain.x0),
                .y0 = std::max(window.y0, domain.y0),
                .x1 = std::min(window.x1, domain.x1),
                .y1 = std::min(window.y1, domain.y1)};
    }
    Cells cells = cover(window);
    best_half_ = cells.half;
    return cells;
  }

  Output result(Index cells) const {
    const double bound = sign_ * std::min({closed_bound_, open_bound_, reached_});
    const double lower = std::max(0.0, std::min(bound, sign_ * reached_));
    const double upper = std::max({0.0, bound, sign_ * reached_});
    Point where = frame_.place_of(best_);
    if (frame_.family == Family::distance) {
      const Placement& placement = frame_.placement;
      where = {.x = where.x / placement.scale + placement.x, .y = where.y / placement.scale + placement.y};
    }
    return {.value = std::clamp(value_, lower, upper) * frame_.unscale,
            .lower = lower * frame_.unscale,
            .upper = upper * frame_.unscale,
            .where = {where.x, where.y},
            .cells = cells};
  }

 private:
  const Description& measure_;
  const Frame& frame_;
  double sign_;
  /// The objective at `best_` is certainly this good.
  double reached_ = no_bound;
  double value_ = 0;
  Point best_;
  Point best_half_;
  double closed_bound_ = no_bound;
  double open_bound_ = no_bound;
};

}  // namespace

Frame::Frame(const Description& measure, const Input& input)
    : family(measure.family()),
      first_count(input.points.rows()),
      count(measure.point_count(input)),
      placement(placement_for(measure, input)),
      box(placement.place(box_of_all(measure, input))),
      domain(input.bounds ? placement.place(*input.bounds) : grown(box)),
      unscale(std::pow(placement.scale, measure.unit == Unit::area ? -2 : -1)) {
  if (family == Family::projection) domain = {.x1 = 2 * std::numbers::pi * measure.turn, .y1 = 0};
  // Points that all coincide have no size of their own.
  const double side = longer_side(longer_side(box) == 0 && family == Family::distance ? domain : box);
  allowed_gap = input.tolerance * side;
  if (measure.unit == Unit::area) allowed_gap *= side;
  if (measure.unit == Unit::sum) allowed_gap *= static_cast<double>(count);
}

Point Frame::place_of(Point cell) const {
  return family == Family::distance ? cell : Point{.x = std::cos(cell.x), .y = std::sin(cell.x)};
}

double Frame::reach_from(Point centre) const {
  const double dx = std::max(centre.x - box.x0, box.x1 - centre.x);
  const double dy = std::max(centre.y - box.y0, box.y1 - centre.y);
  return std::sqrt(dx * dx + dy * dy);
}

Cell cell_at(const Frame& frame, Point centre, Point half) {
  const double reach = frame.reach_from(frame.family == Family::distance ? centre : Point{});
  const double radius = std::sqrt(half.x * half.x + half.y * half.y);
  const double underflow = std::min(4e-15, 2 * reach);
  constexpr double roundings_in_a_sum = float_run + 16;
  return {.radius = radius,
          .diagonal = frame.reach_from({.x = frame.box.x0, .y = frame.box.y0}),
          .value_error = 5 * unit_roundoff * reach + underflow,
          .sum_error = static_cast<double>(frame.count) *
                       (roundings_in_a_sum * unit_roundoff * (reach + 4 * radius) + underflow)};
}

Output refine(const Description& measure, const Frame& frame, Index work_limit, Evaluator& evaluator) {
  Search search(measure, frame);
  Cells cells = cover(frame.domain);
  Index evaluated = 0;
  do {
    evaluated += std::ssize(cells.centres);
    cells = halved(search.visit(cells, measure.read(evaluator, frame, cells)));
  } while (!cells.centres.empty() && evaluated + std::ssize(cells.centres) <= work_limit);

  // The bounds are proven by now. A closer look at the best cell is cheap, and adds digits to the value.
  Frame sharp = frame;
  sharp.allowed_gap = 0;
  for (int zoom = 0; zoom < zooms; ++zoom) {
    cells = search.zoom_in();
    if (evaluated + std::ssize(cells.centres) > work_limit) break;
    evaluated += std::ssize(cells.centres);
    search.try_centres(cells, measure.read(evaluator, sharp, cells));
  }
  return search.result(evaluated);
}

}  // namespace gpuduel::measure

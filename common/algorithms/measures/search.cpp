#include <algorithm>
#include <cmath>

#include "algorithms/measures/measure.hpp"
#include "numerics/rounding.hpp"

namespace gpuduel::measure {
namespace {

constexpr int zooms = 3;

/// The halves of a cell around the origin. Each side that is not much shorter than the longest is halved, so
/// that cells become nearly squares or cubes.
Cells halves_of(Point half) {
  const double longest = std::max({half.x, half.y, half.z});
  Cells halves{.centres = {Point{}}, .half = half};
  for (const int axis : {2, 1, 0}) {
    // On the borderline x is halved, so that even a cell of no size has two halves.
    if (axis == 0 ? 2 * half.x < longest : 2 * half[axis] <= longest) continue;
    Point step;
    step[axis] = halves.half[axis] /= 2;
    std::vector<Point> doubled;
    for (const Point& centre : halves.centres) doubled.insert(doubled.end(), {centre - step, centre + step});
    halves.centres = std::move(doubled);
  }
  return halves;
}

Index count_of_halves(const Cells& cells) {
  return std::ssize(cells.centres) * std::ssize(halves_of(cells.half).centres);
}

Cells halved(const Cells& cells) {
  const Cells steps = halves_of(cells.half);
  Cells halves{.half = steps.half, .parents = cells.parents};
  halves.centres.reserve(count_of_halves(cells));
  for (const Point& centre : cells.centres) {
    for (const Point& step : steps.centres) halves.centres.push_back(centre + step);
  }
  return halves;
}

/// With at least `count` cells. Faces are numbered by z.
Cells cover(const Box3& domain, int faces, std::size_t count) {
  Cells cells{.centres = {domain.centre()}, .half = 0.5 * domain.sides()};
  for (int face = 1; face < faces; ++face) cells.centres.push_back(cells.centres.back() + Point{.z = 1});
  while (cells.centres.size() < count) cells = halved(cells);
  return cells;
}

Parent as_parent(Point centre, const Reading& reading) {
  return {.centre = centre, .low = reading.low, .high = reading.high};
}

/// The best centre among some cells.
struct Best {
  /// The objective there is certainly this good.
  double reached = no_bound;
  double value = 0;
  Parent tried;
  Point half;

  void keep_better(const Best& other) {
    if (other.reached < reached) *this = other;
  }
};

/// Minimises; a measure that seeks the largest value is negated.
class Search {
 public:
  Search(const Description& measure, const Frame& frame, Index work_limit, Evaluator& evaluator)
      : measure_(measure),
        frame_(frame),
        work_limit_(work_limit),
        evaluator_(evaluator),
        sign_(measure.seeks_largest ? -1 : 1) {}

  Output run() {
    const bool is_3d = frame_.dimensions == 3;
    // Either way the first cells are at most 128, the least work limit.
    Cells cells = cover(frame_.domain, frame_.faces, is_3d ? 17 : 64);
    while (true) {
      const Level level = try_centres(cells, frame_);
      // In 3D cells multiply so fast that it pays to find a good value early, which closes more of them.
      if (is_3d && cells.centres.size() >= 2 * cells_in_a_zoom()) zoom_in(level.best);
      const Cells open = still_open(cells, level);
      if (open.centres.empty() || evaluated_ + count_of_halves(open) > work_limit_) break;
      cells = halved(open);
    }
    // The bounds are proven by now. A closer look at the best cell is cheap, and adds digits to the value.
    zoom_in(best_);
    return result();
  }

 private:
  struct Level {
    std::vector<Reading> readings;
    std::vector<Estimate> estimates;
    Best best;
  };

  std::size_t cells_in_a_zoom() const { return frame_.dimensions == 3 ? 256 : 64; }

  Level try_centres(const Cells& cells, const Frame& frame) {
    Level level{.readings = measure_.read(evaluator_, frame, cells)};
    const std::vector<Reading>& readings = level.readings;
    evaluated_ += std::ssize(readings);
    level.estimates.reserve(readings.size());
    for (std::size_t i = 0; i < readings.size(); ++i) {
      const Estimate& estimate = level.estimates.emplace_back(
          measure_.objective(readings[i], cell_at(frame, cells.centres[i], cells.half)));
      level.best.keep_better({.reached = sign_ * estimate.value + readings[i].doubt + estimate.error,
                              .value = estimate.value,
                              .tried = as_parent(cells.centres[i], readings[i]),
                              .half = cells.half});
    }
    best_.keep_better(level.best);
    return level;
  }

  Cells still_open(const Cells& cells, const Level& level) {
    const std::vector<Estimate>& estimates = level.estimates;
    Cells open{.half = cells.half};
    open_bound_ = no_bound;
    for (std::size_t i = 0; i < estimates.size(); ++i) {
      // No measure is negative.
      const double bound = sign_ * std::max(estimates[i].bound - sign_ * estimates[i].error, 0.0);
      // Halving cannot close a gap that is mostly rounding.
      if (best_.reached - bound <= std::max(0.999 * frame_.allowed_gap, 3 * estimates[i].error)) {
        closed_bound_ = std::min(closed_bound_, bound);
      } else {
        open_bound_ = std::min(open_bound_, bound);
        open.centres.push_back(cells.centres[i]);
        if (measure_.needs_median()) open.parents.push_back(as_parent(cells.centres[i], level.readings[i]));
      }
    }
    return open;
  }

  /// Tries finer cells around a centre, and finer ones again around the best of those.
  void zoom_in(Best around) {
    Frame sharp = frame_;
    sharp.allowed_gap = 0;
    for (int zoom = 0; zoom < zooms; ++zoom) {
      Box3 window(around.tried.centre - 2 * around.half, around.tried.centre + 2 * around.half);
      for (int axis = 0; axis < 3 && measure_.seeks_centre(); ++axis) {
        window.low[axis] = std::max(window.low[axis], frame_.domain.low[axis]);
        window.high[axis] = std::min(window.high[axis], frame_.domain.high[axis]);
      }
      Cells cells = cover(window, 1, cells_in_a_zoom());
      cells.parents = {around.tried};
      if (evaluated_ + std::ssize(cells.centres) > work_limit_) return;
      around.half = cells.half;
      around.keep_better(try_centres(cells, sharp).best);
    }
  }

  Output result() const {
    const double bound = sign_ * std::min({closed_bound_, open_bound_, best_.reached});
    const double lower = std::max(0.0, std::min(bound, sign_ * best_.reached));
    const double upper = std::max({0.0, bound, sign_ * best_.reached});
    const Point centre = best_.tried.centre;
    const Point where = measure_.seeks_centre() ? frame_.placement.original(centre) : frame_.place_of(centre);
    Output output{.value = std::clamp(best_.value, lower, upper) * frame_.unscale,
                  .lower = lower * frame_.unscale,
                  .upper = upper * frame_.unscale,
                  .where = {where.x, where.y},
                  .cells = evaluated_};
    if (frame_.dimensions == 3) output.where = {where.x, where.y, where.z};
    if (measure_.has_axes(frame_.dimensions)) {
      const auto [u, v, w] = frame_.axes_of(centre);
      output.axes = Array<double>({3, 3}, {u.x, u.y, u.z, v.x, v.y, v.z, w.x, w.y, w.z});
    }
    return output;
  }

  const Description& measure_;
  const Frame& frame_;
  Index work_limit_;
  Evaluator& evaluator_;
  double sign_;
  Index evaluated_ = 0;
  Best best_;
  double closed_bound_ = no_bound;
  double open_bound_ = no_bound;
};

}  // namespace

Output refine(const Description& measure, const Frame& frame, Index work_limit, Evaluator& evaluator) {
  return Search(measure, frame, work_limit, evaluator).run();
}

}  // namespace gpuduel::measure

// Classic methods for the shape measures, in double. They share nothing with the envelopes.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel::exact {

using Point = std::complex<double>;
using Points = std::vector<Point>;

/// Relative to `origin`, so that far points keep their digits.
inline Points points_of(const Array<double>& table, Point origin) {
  Points points(table.rows());
  for (Index row = 0; row < table.rows(); ++row) points[row] = Point(table(row, 0), table(row, 1)) - origin;
  return points;
}

inline double cross(Point a, Point b) { return a.real() * b.imag() - a.imag() * b.real(); }
inline double dot(Point a, Point b) { return a.real() * b.real() + a.imag() * b.imag(); }
inline double distance(Point a, Point b) { return std::sqrt(dot(a - b, a - b)); }

/// Anticlockwise, by Andrew's monotone chain.
inline Points hull_of(Points points) {
  std::ranges::sort(points, {}, [](Point p) { return std::pair(p.real(), p.imag()); });
  points.erase(std::ranges::unique(points).begin(), points.end());
  if (points.size() < 3) return points;
  Points hull;
  for (int chain = 0; chain < 2; ++chain, std::ranges::reverse(points)) {
    const std::size_t start = hull.size();
    for (const Point next : points) {
      while (hull.size() >= start + 2 && cross(hull.back() - hull[hull.size() - 2], next - hull.back()) <= 0)
        hull.pop_back();
      hull.push_back(next);
    }
    hull.pop_back();
  }
  return hull;
}

struct Calipers {
  double diameter = 0;
  double width = 0;
  double box_area = 0;
};

/// The best strip and the best box each lie along an edge of the hull, so the calipers rest on every edge.
inline Calipers calipers(const Points& points) {
  const Points hull = hull_of(points);
  if (hull.size() == 1) return {};
  Calipers best{.width = HUGE_VAL, .box_area = HUGE_VAL};
  for (std::size_t edge = 0; edge < hull.size(); ++edge) {
    const Point next = hull[(edge + 1) % hull.size()];
    const Point along = (next - hull[edge]) / distance(next, hull[edge]);
    double back = 0;
    double front = 0;
    double height = 0;
    for (const Point corner : hull) {
      best.diameter = std::max(best.diameter, distance(corner, next));
      back = std::min(back, dot(along, corner - next));
      front = std::max(front, dot(along, corner - next));
      height = std::max(height, cross(along, corner - next));
    }
    best.width = std::min(best.width, height);
    best.box_area = std::min(best.box_area, height * (front - back));
  }
  return best;
}

/// The points at one distance from two others: those with dot(point, normal) = offset.
struct Line {
  Point normal;
  double offset;
};

inline Line bisector(Point a, Point b) { return {.normal = b - a, .offset = dot(b - a, a + b) / 2}; }

/// Not finite for parallel lines.
inline Point crossing(const Line& a, const Line& b) {
  const Point mixed = b.normal * a.offset - a.normal * b.offset;
  return Point(mixed.imag(), -mixed.real()) / cross(a.normal, b.normal);
}

/// Welzl's method, as three loops.
inline double enclosing_radius(const Points& points) {
  const Points hull = hull_of(points);
  Point centre = hull.front();
  double radius = 0;
  const auto is_outside = [&](std::size_t i) { return distance(hull[i], centre) > radius * (1 + 1e-11); };
  for (std::size_t i = 1; i < hull.size(); ++i) {
    if (!is_outside(i)) continue;
    centre = hull[i];
    radius = 0;
    for (std::size_t j = 0; j < i; ++j) {
      if (!is_outside(j)) continue;
      centre = (hull[i] + hull[j]) / 2.0;
      radius = distance(hull[i], centre);
      for (std::size_t k = 0; k < j; ++k) {
        if (!is_outside(k)) continue;
        centre = crossing(bisector(hull[i], hull[j]), bisector(hull[i], hull[k]));
        radius = distance(hull[i], centre);
      }
    }
  }
  return radius;
}

inline double sum_of_distances(const Points& points, Point centre) {
  double sum = 0;
  for (const Point point : points) sum += distance(point, centre);
  return sum;
}

/// Weiszfeld's iteration. It only creeps towards a median that is one of the points, so those are tried too.
inline double one_median(const Points& points) {
  Point centre(0.123, 0.456);
  for (int step = 0; step < 5000; ++step) {
    Point weighted;
    double weights = 0;
    for (const Point point : points) {
      const double weight = 1 / std::max(distance(point, centre), 1e-100);
      weighted += weight * point;
      weights += weight;
    }
    centre = weighted / weights;
  }
  double best = sum_of_distances(points, centre);
  for (const Point point : points) best = std::min(best, sum_of_distances(points, point));
  return best;
}

inline double ring_width(const Points& points, Point centre) {
  const auto [near, far] =
      std::ranges::minmax(points, {}, [&](Point point) { return distance(point, centre); });
  return distance(far, centre) - distance(near, centre);
}

/// The best circle about a centre passes through one of the points.
inline double circle_misfit(const Points& points, Point centre) {
  double best = HUGE_VAL;
  for (const Point on_circle : points) {
    double sum = 0;
    for (const Point point : points) sum += std::abs(distance(point, centre) - distance(on_circle, centre));
    best = std::min(best, sum);
  }
  return best;
}

/// Where any two bisectors or sides cross, within the rectangle from `low` to `high`. The thinnest ring has
/// its centre at one of these.
inline Points vertices_within(const Points& points, Point low, Point high) {
  std::vector<Line> lines{
      {{1, 0}, low.real()}, {{1, 0}, high.real()}, {{0, 1}, low.imag()}, {{0, 1}, high.imag()}};
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) lines.push_back(bisector(points[i], points[j]));
  }
  const auto is_between = [](double at, double from, double to) {
    return at >= from - 1e-12 && at <= to + 1e-12;
  };
  Points vertices{low};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Point at = crossing(lines[i], lines[j]);
      if (is_between(at.real(), low.real(), high.real()) && is_between(at.imag(), low.imag(), high.imag()))
        vertices.push_back(at);
    }
  }
  return vertices;
}

/// How deep the origin lies in the hull of all differences p - q.
inline double penetration_depth(const Points& first, const Points& second) {
  Points differences;
  for (const Point p : hull_of(first)) {
    for (const Point q : hull_of(second)) differences.push_back(p - q);
  }
  const Points hull = hull_of(differences);
  if (hull.size() < 3) return 0;
  double depth = HUGE_VAL;
  for (std::size_t edge = 0; edge < hull.size(); ++edge) {
    const Point next = hull[(edge + 1) % hull.size()];
    depth = std::min(depth, cross(next - hull[edge], -next) / distance(next, hull[edge]));
  }
  return std::max(depth, 0.0);
}

}  // namespace gpuduel::exact

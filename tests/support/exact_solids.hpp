// The shape measures in 3D by trying every candidate, in double, for a few points. They share nothing with
// the search, not even its vectors.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <gpuduel/array.hpp>

namespace gpuduel::solid {

using Vector = glm::dvec3;
using Vectors = std::vector<Vector>;

/// Relative to the first row of `origin`, so that far points keep their digits.
inline Vectors vectors_of(const Array<double>& rows, const Array<double>& origin) {
  Vectors vectors;
  for (Index i = 0; i < rows.size(); i += 3)
    vectors.emplace_back(rows[i] - origin[0], rows[i + 1] - origin[1], rows[i + 2] - origin[2]);
  return vectors;
}

inline double support(const Vectors& points, Vector direction) {
  double most = -HUGE_VAL;
  for (const Vector point : points) most = std::max(most, dot(point, direction));
  return most;
}

inline double extent(const Vectors& points, Vector direction) {
  return support(points, direction) + support(points, -direction);
}

/// Among them are all edges of the hull. A few slanted lines stand in where the points span too few.
inline Vectors edges_of(const Vectors& points) {
  Vectors edges{{1, 0.3, 0.1}, {0.2, 1, 0.7}};
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (points[i] != points[j]) edges.push_back(points[i] - points[j]);
    }
  }
  return edges;
}

inline double diameter(const Vectors& points) {
  double longest = 0;
  for (const Vector a : points) {
    for (const Vector b : points) longest = std::max(longest, distance(a, b));
  }
  return longest;
}

/// Each face of the hull of differences is parallel to two edges.
inline double penetration_depth(const Vectors& first, const Vectors& second) {
  Vectors edges = edges_of(first);
  for (const Vector edge : edges_of(second)) edges.push_back(edge);
  double least = HUGE_VAL;
  for (const Vector a : edges) {
    for (const Vector b : edges) {
      if (length(cross(a, b)) == 0) continue;
      const Vector normal = normalize(cross(a, b));
      least = std::min(least, support(first, normal) + support(second, -normal));
    }
  }
  return std::max(least, 0.0);
}

inline double width(const Vectors& points) { return penetration_depth(points, points); }

inline double box_volume(const Vectors& points, Vector u, Vector v) {
  return extent(points, u) * extent(points, v) * extent(points, cross(u, v));
}

/// O'Rourke (1985): two faces of the smallest box that meet each hold an edge of the hull. That leaves one
/// angle for each pair of edges, which is scanned ever more finely. So this is a box, and nearly always the
/// best.
inline double smallest_box(const Vectors& points) {
  const Vectors edges = edges_of(points);
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const Vector side = normalize(cross(edges[i], Vector(0.31, 0.57, 0.76)));
    const Vector up = normalize(cross(edges[i], side));
    for (std::size_t j = 0; j < i; ++j) {
      double best_angle = 0;
      double best = HUGE_VAL;
      for (int round = 0; round < 5; ++round) {
        const double around = best_angle;
        for (int step = -12; step <= 12; ++step) {
          const double angle = around + step * std::numbers::pi / 24 / std::pow(12, round);
          const Vector u = std::cos(angle) * side + std::sin(angle) * up;
          const Vector v = cross(u, edges[j]);
          const double volume = length(v) > 1e-6 ? box_volume(points, u, normalize(v)) : HUGE_VAL;
          if (volume < best) best_angle = angle;
          best = std::min(best, volume);
        }
      }
      least = std::min(least, best);
    }
  }
  return least;
}

/// The points with dot(point, normal) = offset.
struct Plane {
  Vector normal;
  double offset;
};

inline Plane bisector(Vector a, Vector b) { return {.normal = b - a, .offset = dot(b - a, a + b) / 2}; }

/// Not finite if they do not meet in one point.
inline Vector crossing(const Plane& a, const Plane& b, const Plane& c) {
  return (a.offset * cross(b.normal, c.normal) + b.offset * cross(c.normal, a.normal) +
          c.offset * cross(a.normal, b.normal)) /
         dot(a.normal, cross(b.normal, c.normal));
}

/// Rising.
inline std::vector<double> distances(const Vectors& points, Vector centre) {
  std::vector<double> all;
  for (const Vector point : points) all.push_back(distance(point, centre));
  std::ranges::sort(all);
  return all;
}

/// The smallest ball is the smallest through two, three or four of the points.
inline double enclosing_radius(const Vectors& points) {
  double least = HUGE_VAL;
  const auto offer = [&](Vector centre) {
    if (std::isfinite(length(centre))) least = std::min(least, distances(points, centre).back());
  };
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vector a = points[i];
    for (std::size_t j = 0; j <= i; ++j) {
      offer((a + points[j]) / 2.0);
      for (std::size_t k = 0; k < j; ++k) {
        const Vector normal = cross(points[j] - a, points[k] - a);
        offer(crossing(bisector(a, points[j]), bisector(a, points[k]), {normal, dot(normal, a)}));
        for (std::size_t l = 0; l < k; ++l)
          offer(crossing(bisector(a, points[j]), bisector(a, points[k]), bisector(a, points[l])));
      }
    }
  }
  return least;
}

/// Weiszfeld's iteration. It only creeps towards a median that is one of the points, so those are tried too.
inline double one_median(const Vectors& points) {
  Vectors centres = points;
  Vector& centre = centres.emplace_back(0.123, 0.456, 0.789);
  for (int step = 0; step < 3000; ++step) {
    Vector weighted(0);
    double weights = 0;
    for (const Vector point : points) {
      const double weight = 1 / std::max(distance(point, centre), 1e-100);
      weighted += weight * point;
      weights += weight;
    }
    centre = weighted / weights;
  }
  double least = HUGE_VAL;
  for (const Vector each : centres) {
    double sum = 0;
    for (const double away : distances(points, each)) sum += away;
    least = std::min(least, sum);
  }
  return least;
}

inline double shell_width(const Vectors& points, Vector centre) {
  const std::vector<double> all = distances(points, centre);
  return all.back() - all.front();
}

inline double sphere_misfit(const Vectors& points, Vector centre) {
  const std::vector<double> all = distances(points, centre);
  double sum = 0;
  for (const double away : all) sum += std::abs(away - all[all.size() / 2]);
  return sum;
}

/// The least objective where three bisectors or sides meet within the default bounds. The thinnest shell has
/// its centre at such a place.
inline double best_vertex(const Vectors& points, double (*objective)(const Vectors&, Vector)) {
  const Vectors axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
  const double margin = std::max({extent(points, axes[0]), extent(points, axes[1]), extent(points, axes[2])});
  std::vector<Plane> sides;
  for (const Vector axis : axes) sides.push_back({axis, support(points, axis) + margin});
  std::vector<Plane> planes = sides;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) planes.push_back(bisector(points[i], points[j]));
  }
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j; ++k) {
        const Vector at = crossing(planes[i], planes[j], planes[k]);
        if (std::ranges::all_of(
                sides, [&](const Plane& side) { return dot(at, side.normal) <= side.offset + 1e-12; }))
          least = std::min(least, objective(points, at));
      }
    }
  }
  return least;
}

}  // namespace gpuduel::solid

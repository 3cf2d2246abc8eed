// What the scenes share.
#pragma once

#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

#include "viewer/scene.hpp"

namespace gpuduel::viewer {

inline glm::vec2 on_unit_circle(double turns) {
  const double angle = 2 * std::numbers::pi * turns;
  return {std::cos(angle), std::sin(angle)};
}

inline std::vector<glm::vec3> circle(glm::vec3 centre, float radius) {
  constexpr int segments = 64;
  std::vector<glm::vec3> line;
  for (int i = 0; i <= segments; ++i)
    line.push_back(centre + glm::vec3(radius * on_unit_circle(1.0 * i / segments), 0));
  return line;
}

/// For SceneKind::shrink.
inline std::string thin(Array<double>& points, Index stride) {
  if (stride == 1) return "";
  std::vector<double> kept;
  for (Index row = 0; row < points.rows(); row += stride)
    kept.insert(kept.end(), &points(row, 0), &points(row, 0) + points.columns());
  points = {{ceil_div(points.rows(), stride), points.columns()}, std::move(kept)};
  return "one point in " + std::to_string(stride);
}

/// Of `count` places, the nearest that is close enough to be grabbed.
template <class PlaceOf>
std::optional<Index> within_reach(const Pointer& pointer, Index count, const PlaceOf& place_of) {
  std::optional<Index> nearest;
  float reach = 10 * pointer.pixel;
  for (Index i = 0; i < count; ++i) {
    const glm::vec3 place = place_of(i);
    const float distance = glm::distance(glm::vec2(place), pointer.at(place.z));
    if (distance >= reach) continue;
    reach = distance;
    nearest = i;
  }
  return nearest;
}

}  // namespace gpuduel::viewer

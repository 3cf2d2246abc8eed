// A variant is one direction, from `points` to `targets`. The job runs it both ways.
#pragma once

#include <string>
#include <utility>

#include <gpuduel/algorithms/hausdorff.hpp>
#include <gpuduel/gl.hpp>

#include "geometry/two_sets.hpp"

namespace gpuduel::gl::hausdorff {

/// Squared distances, as the bits that a reduction takes.
inline TextureSpec squares(std::string name, Index count) {
  return {.name = std::move(name), .shape = {count}, .as_bits = true};
}

inline Texture point_list(Workspace& gpu, const char* name, const AnyArray& points) {
  const int words = words_of_point(points.columns());
  return gpu.input({.name = name, .shape = {words * points.rows()}, .packing = {.channels = words}});
}

template <class Direction>
using HausdorffJob = BothWays<Workspace, point_list, Direction>;

}  // namespace gpuduel::gl::hausdorff

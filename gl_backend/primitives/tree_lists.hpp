// The lists in which shaders keep points, boxes and the nodes of a tree; see shaders/tree/boxes.glsl.
#pragma once

#include <string>
#include <utility>

#include "primitives/values.hpp"

namespace gpuduel::gl {

/// A texel has no three channels, so a point in 3D takes four.
constexpr int channels_for(Index dimensions) { return dimensions == 2 ? 2 : 4; }

inline TextureSpec point_list(std::string name, Index count, int channels) {
  return {.name = std::move(name), .shape = {count * channels}, .packing = {.channels = channels}};
}

/// The least corners are in one plane, and the greatest in the other.
inline TextureSpec box_list(std::string name, Index count, Index dimensions) {
  const int channels = channels_for(dimensions);
  return {.name = std::move(name),
          .shape = {2 * count * channels},
          .packing = {.channels = channels, .planes = 2}};
}

/// For each inner node: its children, and the first and the last sorted position under it.
inline TextureSpec inner_node_list(Index points) { return integer_list("nodes", 4 * (points - 1), rgba); }

}  // namespace gpuduel::gl

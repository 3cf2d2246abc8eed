// The textures of an evaluation.
#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include <gpuduel/gl.hpp>

#include "geometry/evaluation.hpp"

namespace gpuduel::gl {

/// The width of a target with a fragment for each sample and slice. Fragments are shaded in squares, so even
/// a few of them should fill several rows.
inline constexpr Index fragments_across = 64;

inline TextureSpec function_list(Family family, Index functions, int dimensions = 2) {
  const int words = words_of(family, dimensions);
  return {.name = "functions", .shape = {words * functions}, .packing = {.channels = words}};
}

inline TextureSpec place_list(Index samples, int dimensions = 2) {
  const int words = words_of_point(dimensions);
  return {.name = "places", .shape = {words * samples}, .packing = {.channels = words}};
}

/// Questions or answers.
inline TextureSpec quad_list(std::string name, Index samples) {
  return {.name = std::move(name), .shape = {4 * samples}, .packing = rgba};
}

/// The rows that hold a list's first texels.
inline Region start_of(const Texture& list, Index texels) {
  return {.width = static_cast<int>(std::min<Index>(texels, list.width())),
          .height = static_cast<int>(ceil_div(texels, list.width()))};
}

}  // namespace gpuduel::gl

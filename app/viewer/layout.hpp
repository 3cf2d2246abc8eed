// Where things lie in the window, in pixels from its top left corner.
#pragma once

#include <glm/vec2.hpp>

namespace gpuduel::viewer {

struct Rectangle {
  glm::ivec2 corner;
  glm::ivec2 size;

  glm::ivec2 end() const { return corner + size; }
  glm::vec2 centre() const { return glm::vec2(corner) + glm::vec2(size) / 2.0F; }
};

inline constexpr glm::ivec2 first_window_size{1280, 660};
inline constexpr glm::ivec2 least_window_size{1040, 480};
inline constexpr int margin = 16;

/// OpenGL, CUDA, and their difference.
inline constexpr int pane_count = 3;
inline constexpr int difference_pane = 2;

inline Rectangle pane_rectangle(int pane, glm::ivec2 window) {
  constexpr int above = 96;
  constexpr int below = 160;
  const int width = (window.x - (pane_count + 1) * margin) / pane_count;
  return {.corner = {margin + pane * (width + margin), above}, .size = {width, window.y - above - below}};
}

}  // namespace gpuduel::viewer

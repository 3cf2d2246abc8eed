#pragma once

#include <algorithm>
#include <cmath>

#include <glm/ext/matrix_transform.hpp>
#include <glm/mat2x2.hpp>
#include <glm/mat4x4.hpp>

#include "viewer/layout.hpp"

namespace gpuduel::viewer {

/// The one view that all panes share. It has no perspective, so equal cones look equal.
struct Camera {
  static constexpr float most_tilt = 80;

  /// The place in the middle of a pane.
  glm::vec2 centre{0};
  float zoom = 1;
  /// In degrees.
  float tilt = 0;

  /// Pixels for a unit of length. A turned view steps back, so that the corners stay in the pane.
  float scale(const Rectangle& pane) const {
    const float turned_width = std::abs(std::cos(turn())) + std::abs(std::sin(turn()));
    return zoom * static_cast<float>(std::min(pane.size.x, pane.size.y)) / turned_width;
  }

  glm::mat4 to_clip_space(const Rectangle& pane) const {
    constexpr float depth_per_length = -1.0F / 16;
    glm::mat4 matrix(1);
    matrix = glm::scale(matrix, {2 * scale(pane) / glm::vec2(pane.size), depth_per_length});
    matrix = glm::rotate(matrix, glm::radians(-tilt), {1, 0, 0});
    matrix = glm::rotate(matrix, turn(), {0, 0, 1});
    return glm::translate(matrix, {-centre, 0});
  }

  /// Its result's x and y are pixels of the window.
  glm::mat4 to_window(const Rectangle& pane) const {
    const glm::mat4 to_centre = glm::translate(glm::mat4(1), {pane.centre(), 0});
    return glm::scale(to_centre, glm::vec3(pane.size.x, -pane.size.y, 1) / 2.0F) * to_clip_space(pane);
  }

  /// The place at this height that a pixel shows.
  glm::vec2 place_at(glm::vec2 pixel, const Rectangle& pane, float height = 0) const {
    const glm::mat4 matrix = to_window(pane);
    return glm::inverse(glm::mat2(matrix)) * (pixel - glm::vec2(matrix[3] + height * matrix[2]));
  }

  void pan(glm::vec2 from, glm::vec2 to, const Rectangle& pane) {
    centre += place_at(from, pane) - place_at(to, pane);
  }

  /// What is under the pixel stays there.
  void zoom_at(glm::vec2 pixel, const Rectangle& pane, float factor) {
    const glm::vec2 before = place_at(pixel, pane);
    zoom = std::clamp(zoom * factor, 0.25F, 1024.0F);
    centre += before - place_at(pixel, pane);
  }

  void tilt_by(float degrees) { tilt = std::clamp(tilt + degrees, 0.0F, most_tilt); }

 private:
  /// A tilted view also turns a little, which makes depth easier to see.
  float turn() const { return glm::radians(-0.4F * tilt); }
};

}  // namespace gpuduel::viewer

#pragma once

#include <optional>

#include <gpuduel/picture.hpp>

#include "viewer/camera.hpp"
#include "viewer/comparison.hpp"
#include "viewer/drawing.hpp"

namespace gpuduel::viewer {

/// The frame, off the screen. Beside each pixel's colour it keeps the element that the pixel shows, so the
/// cursor finds its cell or its dot in any view.
class OffscreenFrame {
 public:
  explicit OffscreenFrame(Device& gl);

  void draw_panes(glm::ivec2 size, const Look& look, const Comparison& comparison, const Camera& camera);
  std::optional<Index> element_at(glm::ivec2 pixel) const;

  /// Sends further draws to the colours alone.
  void draw_over() const;

  void copy_to_window(glm::ivec2 framebuffer_size) const;
  Picture picture() const;

 private:
  void resize(glm::ivec2 size);
  void draw_pane(int pane, const Look& look, const Comparison& comparison, const Camera& camera);
  void draw_surface(const Look& look, bool is_flat, std::vector<gl::Binding> textures,
                    std::vector<gl::Uniform> uniforms) const;
  void draw_dots(const Look& look, float zoom, std::vector<gl::Binding> textures,
                 std::vector<gl::Uniform> uniforms);
  void read_from(GLenum attachment) const;

  glm::ivec2 size_{0};
  /// The most squares along a side of a tilted grid.
  int mesh_limit_;
  gl::Workspace gpu_;
  gl::Texture ramp_;
  gl::Texture label_colours_;
  std::optional<gl::Texture> dots_;
  /// What `dots_` holds. Arrays never change, so a scene whose dots have moved gives another.
  Array<float> uploaded_dots_;
  Painter surface_painter_;
  Painter dot_painter_;
  gl::Object framebuffer_ = gl::Object::framebuffer();
  gl::Object colours_ = gl::Object::texture();
  gl::Object elements_ = gl::Object::texture();
  gl::Object depths_ = gl::Object::texture();
};

}  // namespace gpuduel::viewer

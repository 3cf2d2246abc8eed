#pragma once

#include <memory>

#include <imgui.h>

#include "viewer/drawing.hpp"

namespace gpuduel::viewer {

/// Dear ImGui's context, its style, and the drawing of its triangles. ImGui's own OpenGL renderer loads
/// libGL, which a host with only EGL does not have.
class Gui {
 public:
  explicit Gui(Device& gl);

  /// Ends ImGui's frame, and draws it into the framebuffer that is bound.
  void render() const;

 private:
  std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_{ImGui::CreateContext(),
                                                                  ImGui::DestroyContext};
  gl::Workspace gpu_;
  gl::Texture font_;
  Painter painter_;
  gl::Object layout_ = gl::Object::vertex_array();
  gl::Object vertices_ = gl::Object::buffer();
  gl::Object indices_ = gl::Object::buffer();
};

}  // namespace gpuduel::viewer

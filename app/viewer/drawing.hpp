// The viewer's shaders, which go through the GL backend's compiler and its checks.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <gpuduel/gl/workspace.hpp>

#include "runtime/context.hpp"

namespace gpuduel::viewer {

/// The build generates it from shaders/.
const gl::ShaderFiles& shaders();

/// A vertex and a fragment shader, for what a pass cannot draw: meshes, into the window's own formats.
class Painter {
 public:
  Painter(Device& gl, const std::string& vertex, const std::string& fragment)
      : program_(
            dynamic_cast<gl::Context&>(gl).link({.fragment = fragment, .vertex = vertex, .files = &shaders()},
                                                dynamic_cast<gl::Context&>(gl).max_side())) {}

  void use(std::vector<gl::Binding> textures, std::vector<gl::Uniform> uniforms) const {
    program_->use({.into = {}, .textures = std::move(textures), .uniforms = std::move(uniforms)});
  }

 private:
  std::shared_ptr<const gl::LinkedProgram> program_;
};

}  // namespace gpuduel::viewer

// Drawing a user's shader, from inside an ordinary GL job.
#pragma once

#include <vector>

#include <gpuduel/gl.hpp>
#include <gpuduel/registry.hpp>

#include "duel/shader/shader.hpp"

namespace gpuduel::app::duel {

/// The backend "gl" with a compatibility context, which a ShaderPass needs.
BackendInfo shader_backend();

class ShaderPass {
 public:
  /// Compiles for targets of this size. A compile error is an InputError that names the user's file and line.
  ShaderPass(gl::Workspace& gpu, const Shader& shader, int width, int height);

  /// `fields` go by the samplers' names; a rectangle sampler needs a TextureSpec with `rectangle`. Target i
  /// gets output i. What the shader leaves unwritten or discards is 0, and the alpha of an output that has
  /// none is 1. `step` counts from 0, at 60 a second for the dialect's clocks.
  void draw(const gl::Targets& into, const std::vector<gl::Binding>& fields, Index step) const;

 private:
  Shader shader_;
  gl::Program program_;
  /// Until the first draw has shown that the user's vertex shader covers the target.
  mutable bool may_miss_texels_;
};

}  // namespace gpuduel::app::duel

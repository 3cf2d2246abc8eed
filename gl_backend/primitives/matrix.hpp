// A matrix of any shape in a texture; shaders/common/matrix.glsl is its other half.
#pragma once

#include <glm/vec2.hpp>

#include <gpuduel/gl.hpp>

namespace gpuduel::gl {

/// The matrix is cut into blocks of `channels` columns and `planes` rows, one for each fragment, and padded
/// with zeros to whole blocks. With `folded` they lie one after another in a list, which lifts the limit on a
/// side.
class Matrix {
 public:
  /// `role` is input or output.
  Matrix(Workspace& gpu, Role role, const TextureSpec& spec);

  const Texture& texture() const { return texture_; }
  Texture& texture() { return texture_; }

  /// Across and down.
  glm::ivec2 blocks() const { return blocks_; }

  void upload(const AnyArray& values);
  AnyArray download() const;

 private:
  bool needs_repacking() const { return texture_.info().shape != shape_; }
  AnyArray repacked(const AnyArray& from, bool for_texture) const;

  Shape shape_;
  bool folded_;
  Texture texture_;
  glm::ivec2 blocks_;
};

}  // namespace gpuduel::gl

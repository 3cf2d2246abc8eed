// The host's side of "reduce/operation.glsl".
#pragma once

#include <gpuduel/algorithms/reduce.hpp>
#include <gpuduel/gl.hpp>

namespace gpuduel::gl {

struct ReduceOperation {
  Reduce::Op op;
  /// Of the values.
  ElementType type;

  /// For the first pass, which reads values, and for the later ones, which read partial results.
  Defines first_defines() const;
  Defines later_defines() const;

  /// A list of partial results.
  TextureSpec partials(const char* name, Index count) const;

  /// The answer, from a list of one partial result.
  Scalar download(const Texture& last) const;
};

}  // namespace gpuduel::gl

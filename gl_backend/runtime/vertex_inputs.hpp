#pragma once

#include <string>
#include <utility>
#include <vector>

#include <gpuduel/gl/pass.hpp>

#include "runtime/object.hpp"

namespace gpuduel::gl {

/// The attributes of one program, and the buffer of four vertices that feeds them.
class VertexInputs {
 public:
  using Locations = std::vector<std::pair<std::string, GLint>>;

  explicit VertexInputs(Locations locations) : locations_(std::move(locations)) {}

  /// Binds its own vertex array. Throws std::logic_error, naming `program`, if the pass lacks an attribute.
  void bind(const Pass& pass, const std::string& program);

 private:
  Locations locations_;
  Object array_ = Object::vertex_array();
  Object buffer_ = Object::buffer();
  /// What the buffer holds. It seldom changes between passes.
  std::vector<glm::vec4> corners_;
};

}  // namespace gpuduel::gl

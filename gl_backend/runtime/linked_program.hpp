#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/glsl_code.hpp"
#include "runtime/object.hpp"
#include "runtime/shader_source.hpp"
#include "runtime/vertex_inputs.hpp"

namespace gpuduel::gl {

struct Stage {
  GLenum kind;
  ShaderSource source;
};

class LinkedProgram {
 public:
  /// Stages come last first, and that one gives the program its name.
  LinkedProgram(const std::vector<Stage>& stages, const std::string& captured);

  const std::string& path() const { return path_; }
  bool is_compute() const { return is_compute_; }

  /// Makes it current with the pass's textures and uniforms. Leaving out one that the shaders use is an
  /// error, unless it has an initialiser. Giving one that they do not use is not: a compiler may have dropped
  /// it.
  void use(const Pass& pass) const;

  /// Null if the vertex shader has no attributes.
  VertexInputs* vertex_inputs() const { return vertex_inputs_.get(); }

  /// OpenGL 4.1 numbers the instances of every draw from 0.
  void set_first_instance(Index first) const;

 private:
  struct Slot {
    std::string name;
    GLint location;
    GLenum type;
    bool is_array;
    /// Empty without an initialiser.
    std::vector<double> initial;
  };

  void list_uniforms(const std::vector<GlslCode>& codes);
  void list_attributes();
  void bind_texture(const Slot& slot, const Pass& pass, int unit) const;
  void set_uniform(const Slot& slot, const Pass& pass) const;

  std::string path_;
  bool is_compute_;
  Object program_ = Object::program();
  std::vector<Slot> slots_;
  std::unique_ptr<VertexInputs> vertex_inputs_;
  GLint first_instance_ = -1;
};

}  // namespace gpuduel::gl

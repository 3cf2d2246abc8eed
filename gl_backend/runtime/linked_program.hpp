#pragma once

#include <string>
#include <vector>

#include "runtime/object.hpp"
#include "runtime/shader_source.hpp"

namespace gpuduel::gl {

struct Stage {
  GLenum kind;
  ShaderSource source;
};

class LinkedProgram {
 public:
  /// The first stage gives the program its name.
  LinkedProgram(const std::vector<Stage>& stages, const std::string& captured);

  const std::string& path() const { return path_; }

  /// Makes it current with the pass's textures and uniforms. Leaving out one that the shaders use is an
  /// error. One that they do not use is not, as a compiler may have dropped it.
  void use(const Pass& pass) const;

  /// OpenGL 4.1 numbers the instances of every draw from 0.
  void set_first_instance(Index first) const;

 private:
  struct Slot {
    std::string name;
    GLint location;
    GLenum type;
    GLint array_size;
  };

  void bind_texture(const Slot& slot, const Pass& pass, int unit) const;
  void set_uniform(const Slot& slot, const Pass& pass) const;

  std::string path_;
  Object program_ = Object::program();
  std::vector<Slot> slots_;
  GLint first_instance_ = -1;
};

}  // namespace gpuduel::gl

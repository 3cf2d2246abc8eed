// OpenGL's names, owned.
#pragma once

#include <glad/gl.h>

#include <string_view>
#include <utility>

namespace gpuduel::gl {

class Object {
 public:
  using Delete = void (*)(GLuint);

  Object(GLuint name, Delete destroy) : name_(name), destroy_(destroy) {}
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Object() {
    if (name_ != 0) destroy_(name_);
  }

  GLuint name() const { return name_; }

  static Object texture();
  static Object buffer();
  static Object framebuffer();
  static Object vertex_array();
  static Object query();
  static Object shader(GLenum stage);
  static Object program();

 private:
  GLuint name_;
  Delete destroy_;
};

/// The first error since the last look, or GL_NO_ERROR. The others are forgotten.
GLenum take_error();

/// Throws DeviceError if any call has failed since the last check.
void check_errors(std::string_view action);

}  // namespace gpuduel::gl

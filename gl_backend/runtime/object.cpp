#include "runtime/object.hpp"

#include <fmt/format.h>

#include <gpuduel/error.hpp>

namespace gpuduel::gl {
namespace {

GLuint generated(void (*generate)(GLsizei, GLuint*)) {
  GLuint name = 0;
  generate(1, &name);
  return name;
}

std::string error_text(GLenum error) {
  constexpr GLenum context_lost = 0x0507;  // Named only from OpenGL 4.5 on.
  switch (error) {
    case GL_OUT_OF_MEMORY: return "out of memory";
    case context_lost: return "the context was lost";
    case GL_INVALID_ENUM: return "GL_INVALID_ENUM";
    case GL_INVALID_VALUE: return "GL_INVALID_VALUE";
    case GL_INVALID_OPERATION: return "GL_INVALID_OPERATION";
    case GL_INVALID_FRAMEBUFFER_OPERATION: return "GL_INVALID_FRAMEBUFFER_OPERATION";
    default: return fmt::format("error {:#x}", error);
  }
}

}  // namespace

Object Object::texture() {
  return {generated(glGenTextures), [](GLuint name) { glDeleteTextures(1, &name); }};
}
Object Object::buffer() {
  return {generated(glGenBuffers), [](GLuint name) { glDeleteBuffers(1, &name); }};
}
Object Object::query() {
  return {generated(glGenQueries), [](GLuint name) { glDeleteQueries(1, &name); }};
}
Object Object::shader(GLenum stage) { return {glCreateShader(stage), glDeleteShader}; }
Object Object::program() { return {glCreateProgram(), glDeleteProgram}; }

Object Object::framebuffer() {
  return {generated(glGenFramebuffers), [](GLuint name) { glDeleteFramebuffers(1, &name); }};
}

Object Object::vertex_array() {
  return {generated(glGenVertexArrays), [](GLuint name) { glDeleteVertexArrays(1, &name); }};
}

GLenum take_error() {
  const GLenum first = glGetError();
  // There is one flag for each kind of error, and a lost context never stops reporting.
  constexpr int kinds = 8;
  for (int cleared = 0; first != GL_NO_ERROR && cleared < kinds && glGetError() != GL_NO_ERROR;) ++cleared;
  return first;
}

void check_errors(std::string_view action) {
  if (const GLenum error = take_error(); error != GL_NO_ERROR)
    throw DeviceError(fmt::format("OpenGL: {} failed: {}", action, error_text(error)));
}

}  // namespace gpuduel::gl

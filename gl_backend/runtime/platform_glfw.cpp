// A context behind a hidden window, for machines whose EGL is of no use.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dlfcn.h>

#include <gpuduel/error.hpp>

#include "runtime/platform.hpp"

namespace gpuduel::gl {
namespace {

[[noreturn]] void fail() {
  const char* description = nullptr;
  glfwGetError(&description);
  throw DeviceError(description == nullptr ? "GLFW failed" : description);
}

bool has_current_context(const char* library, const char* function) {
  void* const loaded = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  if (loaded == nullptr) return false;
  const auto current = reinterpret_cast<void* (*)()>(dlsym(loaded, function));
  const bool has_one = current != nullptr && current() != nullptr;
  dlclose(loaded);
  return has_one;
}

/// GLFW can put back only a context of its own.
void require_no_foreign_context() {
  if (glfwGetCurrentContext() != nullptr) return;
  if (has_current_context("libGLX.so.0", "glXGetCurrentContext") ||
      has_current_context("libEGL.so.1", "eglGetCurrentContext")) {
    throw DeviceError("this thread has an OpenGL context; release it or use gl::adopt_current_context");
  }
}

class HiddenWindow final : public Platform {
 public:
  // GLFW is never terminated: the caller may have windows of its own.
  explicit HiddenWindow(Profile profile) {
    if (glfwInit() == GLFW_FALSE) fail();
    require_no_foreign_context();
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, minor_version_of(profile));
    glfwWindowHint(GLFW_OPENGL_PROFILE,
                   profile != Profile::compatibility ? GLFW_OPENGL_CORE_PROFILE : GLFW_OPENGL_COMPAT_PROFILE);
    glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
    window_ = glfwCreateWindow(1, 1, "gpuduel", nullptr, nullptr);
    glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_NO_ROBUSTNESS);
    if (window_ == nullptr) window_ = glfwCreateWindow(1, 1, "gpuduel", nullptr, nullptr);
    glfwDefaultWindowHints();
    if (window_ == nullptr) fail();
  }

  ~HiddenWindow() override { glfwDestroyWindow(window_); }

  const char* name() const override { return "a hidden window"; }
  Loader loader() const override { return glfwGetProcAddress; }

  void enter() override {
    require_no_foreign_context();
    callers_ = glfwGetCurrentContext();
    glfwMakeContextCurrent(window_);
    if (glfwGetCurrentContext() != window_) fail();
  }

  void leave() noexcept override { glfwMakeContextCurrent(callers_); }

 private:
  GLFWwindow* window_;
  GLFWwindow* callers_ = nullptr;
};

}  // namespace

std::unique_ptr<Platform> open_hidden_window(Profile profile) {
  return std::make_unique<HiddenWindow>(profile);
}

}  // namespace gpuduel::gl

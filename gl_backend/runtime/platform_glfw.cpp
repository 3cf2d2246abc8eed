// A context behind a hidden window, for machines whose EGL is of no use.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <gpuduel/error.hpp>

#include "runtime/platform.hpp"

namespace gpuduel::gl {
namespace {

[[noreturn]] void fail() {
  const char* description = nullptr;
  glfwGetError(&description);
  throw DeviceError(description == nullptr ? "GLFW failed" : description);
}

class HiddenWindow final : public Platform {
 public:
  // GLFW is never terminated: the caller may have windows of its own.
  HiddenWindow() {
    if (glfwInit() == GLFW_FALSE) fail();
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 1);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    window_ = glfwCreateWindow(1, 1, "gpuduel", nullptr, nullptr);
    glfwDefaultWindowHints();
    if (window_ == nullptr) fail();
  }

  ~HiddenWindow() override { glfwDestroyWindow(window_); }

  const char* name() const override { return "a hidden window"; }
  Loader loader() const override { return glfwGetProcAddress; }

  void enter() override {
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

std::unique_ptr<Platform> open_hidden_window() { return std::make_unique<HiddenWindow>(); }

}  // namespace gpuduel::gl

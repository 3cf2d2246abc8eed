#pragma once

#include <memory>
#include <string>

#include <gpuduel/device.hpp>

struct GLFWwindow;

namespace gpuduel::viewer {

class Viewer;

/// A GLFW window, whose context is current for as long as it lasts.
class Window {
 public:
  /// Throws DeviceError if there is no display, or no OpenGL 4.1 on it.
  explicit Window(const std::string& title);

  const std::shared_ptr<Device>& device() const { return device_; }

  /// Shows the window, and draws frames until it is closed.
  void run(Viewer& viewer);

 private:
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::shared_ptr<Device> device_;
};

}  // namespace gpuduel::viewer

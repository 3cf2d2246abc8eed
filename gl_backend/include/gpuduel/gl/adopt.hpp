#pragma once

#include <memory>

#include <gpuduel/device.hpp>

namespace gpuduel::gl {

using GlFunction = void (*)();

/// A device that draws with the OpenGL 4.1 context that is current now, such as a window's. That context
/// must be current whenever the device is used or destroyed; a use without it throws DeviceError. Its state
/// is put back as each outermost Device::Scope ends. `load` is glfwGetProcAddress or its like.
std::shared_ptr<Device> adopt_current_context(GlFunction (*load)(const char* name));

}  // namespace gpuduel::gl

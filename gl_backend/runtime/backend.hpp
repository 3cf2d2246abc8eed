// The backend's entry points.
#pragma once

#include <memory>

#include <gpuduel/device.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel::gl {

/// Headless through EGL, else through a hidden window. Throws DeviceError, saying what is missing.
std::shared_ptr<Device> open_context(const OpenOptions& options);

/// The same for gl-wide, which needs OpenGL 4.3.
std::shared_ptr<Device> open_wide_context(const OpenOptions& options);

/// The same, for users' shaders, which may be older than the core profile.
std::shared_ptr<Device> open_compatibility_context(const OpenOptions& options);

/// The build generates it from algorithms.txt.
void add_algorithms(Registry& registry);

}  // namespace gpuduel::gl

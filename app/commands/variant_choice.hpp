#pragma once

#include <functional>
#include <string>

#include <gpuduel/backend.hpp>

namespace gpuduel::app {

struct Choice {
  Variant variant;
  Backend backend;
};

/// The variant `on`, or if that is empty, the first of CUDA, OpenGL on hardware, and the CPU. A device that
/// `wanted` names must be found. `open` gives a backend on that device.
Choice choose_variant(const Registry& registry, const std::string& algorithm, const std::string& on,
                      const OpenOptions& wanted, const std::function<Backend(const std::string&)>& open);

}  // namespace gpuduel::app

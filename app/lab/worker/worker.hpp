#pragma once

#include <memory>
#include <stdexcept>

#include <gpuduel/device.hpp>

#include "lab/exchange.hpp"

namespace gpuduel::lab {

/// The request that is being served, and its reply so far.
struct Exchange {
  Request request;
  Reply reply;
};

Exchange& current();

/// A fault in the text of a student's file, whatever the input.
struct SourceProblem : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A fault in the lab's driver, or in its problem.cpp.
struct DriverProblem : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws SourceProblem unless the shader is there and keeps to OpenGL 4.1 and to the lab's own files.
void require_plain_shader(const std::string& name, const Files& shaders);

std::shared_ptr<Device> open_gl();

/// Calls `drive`, whose textures and passes go to this device.
void with_gl(Device& device, const Files& shaders, void (*drive)());

/// Fills the reply with the inputs and the right outputs.
void pose_problem(void (*make_inputs)(), void (*reference)());

}  // namespace gpuduel::lab

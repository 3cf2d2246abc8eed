// The words that choose an algorithm, its input and a device, which several commands share.
#pragma once

#include <gpuduel/device.hpp>

#include "commands/invocation.hpp"
#include "core/input_loading.hpp"

namespace gpuduel::app {

/// Declares ALGORITHM, FILE, the generator's options and those of the algorithm that the invocation names.
void declare_input(const Syntax& command, const Invocation& invocation, InputRequest& input, Need algorithm);

void declare_device(const Syntax& command, OpenOptions& open);

}  // namespace gpuduel::app

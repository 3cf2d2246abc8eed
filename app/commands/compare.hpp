// What the Python module shares with `gpuduel compare`.
#pragma once

#include <gpuduel/compare.hpp>

#include "commands/syntax.hpp"

namespace gpuduel::app {

/// The options that say what to compare and how to time it, but not the input or the device.
void declare_comparing(const Syntax& command, CompareOptions& options);

/// Throws DeviceError if no variant of a `required` backend ran.
int exit_code_of(const Results& results, const std::vector<std::string>& required, Console& console);

}  // namespace gpuduel::app

#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include <gpuduel/registry.hpp>

namespace gpuduel {

/// The whole gpuduel program, over any registry. Returns the exit code: 0 fine, 1 outputs differ, 2 bad usage
/// or input, 3 a device is missing or failed.
int run_command_line(const Registry& registry, int argc, const char* const* argv);

/// The same, without the program's name. Results go to `out`; notes and errors go to `err`.
int run_command_line(const Registry& registry, const std::vector<std::string>& arguments, std::ostream& out,
                     std::ostream& err);

}  // namespace gpuduel

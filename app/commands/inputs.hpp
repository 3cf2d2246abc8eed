#pragma once

#include <any>

#include "commands/input_request.hpp"
#include "measuring/results.hpp"

namespace gpuduel::app {

struct LoadedInput {
  std::any input;
  Workload workload;
};

/// Reads the request's files, or generates `preset` with the request's changes. Throws InputError.
LoadedInput load_input(const Algorithm& algorithm, const InputRequest& request, const Case& preset,
                       Console& console);

/// The same input without its values, where that can be told without making them. Otherwise empty.
std::any shapes_of(const Algorithm& algorithm, const InputRequest& request, const Case& preset);

/// Throws InputError if writing to `path`, which `option` named, would replace one of the request's files.
void require_apart_from_inputs(std::string_view option, const std::string& path, const InputRequest& request);

}  // namespace gpuduel::app

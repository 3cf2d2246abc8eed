#pragma once

#include "commands/input_request.hpp"
#include "core/input_loading.hpp"

namespace gpuduel::app {

/// Shows the notes on the console.
inline LoadedInput load_input(const Algorithm& algorithm, const InputRequest& request, const Case& preset,
                              Console& console) {
  return gpuduel::load_input(algorithm, request, preset,
                             [&](const std::string& note) { console.note(note); });
}

}  // namespace gpuduel::app

#pragma once

#include <string>
#include <vector>

#include "duel/duel.hpp"
#include "duel/request.hpp"
#include "terminal/console.hpp"

namespace gpuduel::app::duel {

/// Checks, times and explains, and writes the files that were asked for. `words` are the whole command.
/// Returns the exit code.
int run_duel(const Duel& duel, const Request& request, const std::vector<std::string>& words,
             Console& console);

}  // namespace gpuduel::app::duel

#pragma once

#include "duel/description.hpp"
#include "terminal/console.hpp"

namespace gpuduel::app::duel {

/// `duel --init`: writes duel.toml and a kernel stub for the one pass of `description`, into the current
/// folder. Throws InputError if either is there already.
void write_starter_files(const Description& description, Console& console);

}  // namespace gpuduel::app::duel

#pragma once

#include "duel/description.hpp"
#include "terminal/console.hpp"

namespace gpuduel::app::duel {

/// `duel --init`: writes duel.toml and a kernel stub for the one pass of `description`, into the current
/// folder. A kernel that is there already is kept. Throws InputError if duel.toml is.
void write_starter_files(const Description& description, Console& console);

}  // namespace gpuduel::app::duel

#pragma once

#include <gpuduel/registry.hpp>

namespace gpuduel {

/// Adds the contracts of algorithms.txt. The build generates it.
void add_algorithms(Registry& registry);

}  // namespace gpuduel

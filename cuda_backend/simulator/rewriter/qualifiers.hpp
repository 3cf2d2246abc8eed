#pragma once

#include "editor.hpp"

namespace gpuduel::simulator {

/// Takes out `__global__`, `__device__`, `__constant__`, `__managed__` and `__shared__`, and adds what
/// simulator/variables.hpp needs to know the variables and parameters that they declare.
void rewrite_qualifiers(Editor& editor);

}  // namespace gpuduel::simulator

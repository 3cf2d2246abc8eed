#pragma once

#include <vector>

#include <gpuduel/gl/workspace.hpp>

#include "core/assumptions.hpp"

namespace gpuduel::gl {

/// Works out a few values whose bits show how the driver flushes, rounds and blends.
std::vector<BrokenAssumption> check_driver(Workspace& gpu, bool can_blend = true);

}  // namespace gpuduel::gl

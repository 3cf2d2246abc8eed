#pragma once

#include <cstddef>
#include <string>

namespace gpuduel::simulator {

/// Gives a block poisoned shared memory.
void renew_shared_memory(std::size_t dynamic_bytes);

/// Lays a guard zone after the dynamic shared memory of a launch.
void guard_shared_memory(std::size_t dynamic_bytes);

/// Says which guard zone a kernel wrote to, or nothing.
std::string mend_guard_zones(std::size_t dynamic_bytes);

}  // namespace gpuduel::simulator

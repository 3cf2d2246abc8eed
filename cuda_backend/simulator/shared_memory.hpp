#pragma once

#include <cstddef>

namespace gpuduel::simulator {

/// Sizes the dynamic shared memory of a launch, and lays a guard zone after it.
void prepare_shared_memory(std::size_t dynamic_bytes);

/// Gives a block poisoned shared memory.
void renew_shared_memory();

/// The most that a block of this launch has had, static and dynamic.
std::size_t shared_bytes_used();

/// Whether a kernel wrote past its dynamic shared memory.
bool mend_shared_guard_zone();

}  // namespace gpuduel::simulator

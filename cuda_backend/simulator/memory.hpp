#pragma once

#include <string>

namespace gpuduel::simulator {

/// Says beside which device buffer a kernel wrote, or nothing.
std::string mend_guard_zones();

}  // namespace gpuduel::simulator

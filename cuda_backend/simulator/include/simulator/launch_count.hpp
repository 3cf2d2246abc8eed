#pragma once

namespace gpuduel::simulator {

/// How many kernels this process has launched with chevrons.
long launch_count();

}  // namespace gpuduel::simulator

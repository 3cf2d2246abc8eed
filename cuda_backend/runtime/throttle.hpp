#pragma once

#include <optional>
#include <string>

namespace gpuduel::cuda::inline on_gpu {

/// Whether heat or the power limit holds this GPU's clock down just now. Nothing where NVML cannot tell.
std::optional<bool> is_clock_throttled(const std::string& uuid);

}  // namespace gpuduel::cuda::inline on_gpu

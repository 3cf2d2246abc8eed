#pragma once

#include <optional>

#include <gpuduel/device.hpp>
#include <gpuduel/results.hpp>

namespace gpuduel {

/// Nothing for a device whose speed means nothing.
std::optional<Ceilings> measure_ceilings(Device& device);

}  // namespace gpuduel

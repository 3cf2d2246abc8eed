// Whether work fits a device and its host, asked before anything is allocated. Each throws Unsupported.
#pragma once

#include <any>
#include <string_view>

#include <gpuduel/device.hpp>

namespace gpuduel {

struct Algorithm;

/// False for an array that has only a shape.
bool has_values(const AnyArray& array);

/// For the least that any variant needs, on any device: the outputs, and the inputs that are not made yet.
void require_capacity(const Algorithm& algorithm, const std::any& input);

/// The same, with what this device needs for them.
void require_capacity(const Algorithm& algorithm, const std::any& input, const DeviceInfo& device);

/// For one more array of a job.
void require_capacity(const Workspace& workspace, std::string_view name, double bytes,
                      const DeviceInfo& device);

}  // namespace gpuduel

// Some GPUs give fragment shaders only a few of their multiprocessors. This finds out how many.
#pragma once

#include <optional>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Nothing if the two have the same hardware, or cannot be compared. CUDA is not yet held in what it returns.
std::optional<EqualShare> find_unequal_share(const BackendRecord& gl, const BackendRecord& cuda);

/// Holds `cuda` to the fragment shaders' share, and completes the record. Null if that cannot be done.
std::shared_ptr<Device> hold_to_share(Device& cuda, EqualShare& share);

}  // namespace gpuduel

// The backend's entry points. Free of CUDA's headers, so that one file can see both compilations.
#pragma once

#include <memory>

#include <gpuduel/device.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel::cuda::inline real {

/// Throws DeviceError, saying what is missing.
std::shared_ptr<Device> open_gpu(const OpenOptions& options);

/// The build generates each add_algorithms from algorithms.txt.
void add_algorithms(Registry& registry);

}  // namespace gpuduel::cuda::inline real

namespace gpuduel::cuda::inline simulated {

/// Throws InputError when GPUDUEL_SIM_ORDER is not understood.
std::shared_ptr<Device> open_simulator(const OpenOptions& options);

void add_algorithms(Registry& registry);

}  // namespace gpuduel::cuda::inline simulated

namespace gpuduel::peer {

void add_algorithms(Registry& registry);

}  // namespace gpuduel::peer

// The backend's entry points. Free of CUDA's headers, so that one file can see both compilations.
#pragma once

#include <memory>

#include <gpuduel/device.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel::cuda::inline on_gpu {

/// Throws DeviceError, saying what is missing.
std::shared_ptr<Device> open_gpu(const OpenOptions& options);

/// The build generates each add_algorithms from algorithms.txt.
void add_algorithms(Registry& registry);

}  // namespace gpuduel::cuda::inline on_gpu

namespace gpuduel::cuda::inline on_simulator {

/// Throws InputError when GPUDUEL_SIM_ORDER is not understood.
std::shared_ptr<Device> open_simulator(const OpenOptions& options);

void add_algorithms(Registry& registry);

}  // namespace gpuduel::cuda::inline on_simulator

namespace gpuduel::peer {

void add_algorithms(Registry& registry);

}  // namespace gpuduel::peer

#pragma once

#include <gpuduel/cuda/workspace.hpp>
#include <gpuduel/device.hpp>

namespace gpuduel::cuda::inline on_gpu {

/// A read of `bytes` bytes, which also serves to push everything else out of the cache.
Probe read_probe(Workspace& gpu, Index bytes);

Probe make_probe(Ceiling ceiling, Workspace& gpu);

}  // namespace gpuduel::cuda::inline on_gpu

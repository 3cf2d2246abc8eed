// The simulator's stand-in for CUDA's header of this name. With it, a C++ compiler builds kernels.
#pragma once

// Before the macros below, because the standard library uses some of their names.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>

#include "simulator/arithmetic.hpp"
#include "simulator/atomics.hpp"
#include "simulator/bits.hpp"
#include "simulator/collectives.hpp"
#include "simulator/device_api.hpp"
#include "simulator/host_api.hpp"
#include "simulator/launch.hpp"
#include "simulator/stream_api.hpp"
#include "simulator/textures.hpp"
#include "simulator/vectors.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's names
// NVIDIA's helper_cuda.h looks for the include guards of the real headers.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define CUDARTAPI
#define CUDART_CB

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) static_cast<void>(0)

// Blocks run one at a time, so one copy serves them all.
#define __shared__ static
// NOLINTEND(bugprone-reserved-identifier)

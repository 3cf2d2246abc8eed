// The simulator's stand-in for CUDA's header of this name. With it, a C++ compiler builds kernels.
#pragma once

// clang-format off
#include "simulator/instrumented.hpp"
// clang-format on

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
#include "simulator/variables.hpp"
#include "simulator/vectors.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's names
// NVIDIA's helper_cuda.h looks for the include guards of the real headers.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define CUDARTAPI
#define CUDART_CB

#define __host__
#define __grid_constant__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) static_cast<void>(0)

#ifdef GPUDUEL_REWRITE_AFTER_PREPROCESSING
// The rewriter has yet to see these, and takes them out.
#define __global__ __global__
#define __device__ __device__
#define __constant__ __constant__
#define __managed__ __managed__
#define __shared__ __shared__
#else
#define __global__
#define __device__
#define __constant__
#define __managed__
// Blocks run one at a time, so one copy serves them all.
#define __shared__ static
#endif

// What `assert` calls. In a kernel it ends the launch, and not the program.
#define __assert_fail gpuduel_fail_assertion
// NOLINTEND(bugprone-reserved-identifier)

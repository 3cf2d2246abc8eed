// Checks a launch against a GPU's limits, and runs its blocks.
#include "simulator/launch.hpp"

#include <algorithm>
#include <cstdio>
#include <map>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "errors.hpp"
#include "memory.hpp"
#include "order.hpp"
#include "pipeline.hpp"
#include "publications.hpp"
#include "scheduler.hpp"
#include "simulator/launch_count.hpp"

namespace gpuduel::simulator {
namespace {

constexpr cudaDeviceProp device;

/// While it lives, the processor takes subnormals for zero, as code from `nvcc -ftz=true` does.
class FlushToZero {
 public:
  FlushToZero() { set_control(saved_ | flush_bits); }
  ~FlushToZero() { set_control(saved_); }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t flush_bits = 0x8040;
  static std::uint64_t control() { return _mm_getcsr(); }
  static void set_control(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
  static constexpr std::uint64_t flush_bits = 1 << 24;
  static std::uint64_t control() {
    std::uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void set_control(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#else
#error "the simulator knows how to flush subnormals only on x86-64 and ARM64"
#endif

  std::uint64_t saved_ = control();
};

struct Kernel {
  Caller caller = nullptr;
  std::string name;
  std::size_t most_shared_bytes = device.sharedMemPerBlock;
};

std::map<const void*, Kernel> kernels;
long chevron_launches = 0;

/// A launch with chevrons does not know its kernel's address, so it may use what any kernel asked for.
std::size_t most_shared_bytes_of_any = device.sharedMemPerBlock;

bool fits(dim3 sides, const int (&limits)[3]) {
  const auto side_fits = [](unsigned side, int limit) {
    return side >= 1 && side <= static_cast<unsigned>(limit);
  };
  return side_fits(sides.x, limits[0]) && side_fits(sides.y, limits[1]) && side_fits(sides.z, limits[2]);
}

std::uint64_t volume(dim3 sides) { return std::uint64_t{sides.x} * sides.y * sides.z; }

cudaError_t check_limits(std::string_view name, const Chevrons& shape, std::size_t most_shared_bytes) {
  if (!fits(shape.threads, device.maxThreadsDim) || volume(shape.threads) > device.maxThreadsPerBlock) {
    return report(cudaErrorInvalidConfiguration,
                  text("kernel ", name, " has blocks of ", coordinates(shape.threads),
                       " threads; a block has 1 to 1024, and at most 64 along z"));
  }
  if (!fits(shape.blocks, device.maxGridSize)) {
    return report(cudaErrorInvalidConfiguration,
                  text("kernel ", name, " has a grid of ", coordinates(shape.blocks),
                       " blocks; a grid has 1 to 2147483647 along x, and 1 to 65535 along y and z"));
  }
  if (shape.shared_bytes > most_shared_bytes) {
    return report(cudaErrorInvalidValue,
                  text("kernel ", name, " asks for ", shape.shared_bytes,
                       " bytes of dynamic shared memory, and may have ", most_shared_bytes));
  }
  return cudaSuccess;
}

/// Returns what went wrong, to follow the kernel's name in a message, or nothing.
std::string run_blocks(const Chevrons& shape, const Call& call, ThreadOrder order) {
  const FlushToZero flushing;
  gridDim = shape.blocks;
  blockDim = shape.threads;
  prepare_blocks(call, order);
  forget_publications();
  const std::uint64_t count = volume(gridDim);
  Walk blocks(order, count);
  for (std::uint64_t done = 0; done < count; ++done) {
    const std::uint64_t block = blocks.next();
    const std::uint64_t row = block / gridDim.x;
    blockIdx = {static_cast<unsigned>(block % gridDim.x), static_cast<unsigned>(row % gridDim.y),
                static_cast<unsigned>(row / gridDim.y)};
    renew_shared_memory(shape.shared_bytes);
    drop_pending_copies();
    lag_earlier_blocks(scrambled(scrambled(order.seed + count) + block));
    if (const std::string problem = run_block(); !problem.empty())
      return text(", block ", coordinates(blockIdx), problem);
  }
  return {};
}

cudaError_t launch(std::string_view name, const Chevrons& shape, const Call& call,
                   std::size_t most_shared_bytes) {
  if (const cudaError_t status = check_limits(name, shape, most_shared_bytes)) return status;
  guard_shared_memory(shape.shared_bytes);
  std::string problem = run_blocks(shape, call, next_order(name));
  const std::string overrun = mend_guard_zones(shape.shared_bytes);
  if (problem.empty() && !overrun.empty()) problem = ": " + overrun;
  return problem.empty() ? cudaSuccess : report(cudaErrorLaunchFailure, text("kernel ", name, problem));
}

}  // namespace

void declare_kernel(const void* kernel, Caller caller, std::string_view name) {
  const std::scoped_lock lock(device_mutex());
  kernels[kernel].caller = caller;
  kernels[kernel].name = name;
}

void launch_unchecked(std::string_view name, const Chevrons& chevrons, Caller caller, const void* call) {
  const std::scoped_lock lock(device_mutex());
  ++chevron_launches;
  const cudaError_t status = launch(name, chevrons, {caller, call}, most_shared_bytes_of_any);
  if (status != cudaSuccess) std::fprintf(stderr, "cuda-sim: %s\n", cudaGetErrorString(status));
  if (status == cudaErrorLaunchFailure) defer_last_error();
}

long launch_count() {
  const std::scoped_lock lock(device_mutex());
  return chevron_launches;
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

using namespace gpuduel::simulator;

uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim;
dim3 gridDim;

cudaError_t cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                             std::size_t shared_bytes, cudaStream_t) {
  const std::scoped_lock lock(device_mutex());
  const Kernel& known = kernels[kernel];
  if (known.caller == nullptr)
    return report(cudaErrorInvalidDeviceFunction, "launch it with <<< >>> or through a Workspace");
  return launch(known.name, {blocks, threads, shared_bytes}, {known.caller, kernel, arguments},
                known.most_shared_bytes);
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  const auto bytes = static_cast<std::size_t>(value);
  if (bytes > device.sharedMemPerBlockOptin) {
    return report(cudaErrorInvalidValue, text("a block may have ", device.sharedMemPerBlockOptin,
                                              " bytes of shared memory, not ", value));
  }
  const std::scoped_lock lock(device_mutex());
  kernels[kernel].most_shared_bytes = bytes;
  most_shared_bytes_of_any = std::max(most_shared_bytes_of_any, bytes);
  return cudaSuccess;
}

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)

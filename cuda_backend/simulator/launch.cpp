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
#include "observer.hpp"
#include "order.hpp"
#include "pipeline.hpp"
#include "publications.hpp"
#include "scheduler.hpp"
#include "shared_memory.hpp"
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

std::string_view running_kernel;

/// A launch that does not know its kernel's address may use what any kernel asked for.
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

std::string in_running_block(const std::string& problem) {
  return text("kernel ", running_kernel, ", block ", coordinates(blockIdx), problem);
}

std::optional<Failure> run_blocks(const Call& call, ThreadOrder order) {
  const FlushToZero flushing;
  prepare_blocks(call, order);
  forget_publications();
  const std::uint64_t count = volume(gridDim);
  Walk blocks(order, count);
  for (std::uint64_t done = 0; done < count; ++done) {
    const std::uint64_t block = blocks.next();
    const std::uint64_t row = block / gridDim.x;
    blockIdx = {static_cast<unsigned>(block % gridDim.x), static_cast<unsigned>(row % gridDim.y),
                static_cast<unsigned>(row / gridDim.y)};
    renew_shared_memory();
    lag_earlier_blocks(scrambled(scrambled(order.seed + count) + block));
    if (observer != nullptr) observer->begin_block();
    std::optional<Failure> failure = run_block();
    drop_pending_copies();
    if (observer != nullptr) observer->end_block();
    if (failure) return failure;
  }
  return {};
}

/// A write beside an array fails the launch, unless the observer saw it and knows the line.
cudaError_t check_guard_zones(std::size_t dynamic_bytes) {
  std::string problem = mend_guard_zones();
  if (mend_shared_guard_zone() && problem.empty())
    problem = text("it wrote past its ", dynamic_bytes, " bytes of dynamic shared memory");
  if (problem.empty() || (observer != nullptr && observer->has_seen_overrun())) return cudaSuccess;
  problem = text("kernel ", running_kernel, ": ", problem);
  if (observer != nullptr) observer->fault(FaultKind::out_of_bounds, problem, nullptr);
  return report(cudaErrorLaunchFailure, problem);
}

cudaError_t launch(std::string_view name, const Chevrons& shape, const Call& call,
                   std::size_t most_shared_bytes) {
  if (const cudaError_t status = check_limits(name, shape, most_shared_bytes)) {
    if (observer != nullptr) observer->fault(FaultKind::launch, cudaGetErrorString(status), nullptr);
    return status;
  }
  const ThreadOrder order = next_order(name);
  running_kernel = name;
  gridDim = shape.blocks;
  blockDim = shape.threads;
  prepare_shared_memory(shape.shared_bytes);
  if (observer != nullptr) observer->begin_launch(name);
  const std::optional<Failure> failure = run_blocks(call, order);
  if (failure && failure->kind) record_failure(*failure->kind, failure->problem, failure->code);
  const cudaError_t status = check_guard_zones(shape.shared_bytes);
  if (observer != nullptr) observer->end_launch(shared_bytes_used());
  return failure ? report(failure->status, in_running_block(failure->problem)) : status;
}

}  // namespace

void record_failure(FaultKind kind, const std::string& problem, CodeAddress code) {
  if (observer != nullptr) observer->fault(kind, in_running_block(problem), code);
}

void declare_kernel(const void* kernel, Caller caller, std::string_view name) {
  const std::scoped_lock lock(device_mutex());
  kernels[kernel].caller = caller;
  kernels[kernel].name = name;
}

void launch_unchecked(std::string_view name, const Chevrons& chevrons, Caller caller, const void* kernel,
                      void** arguments) {
  if (is_in_kernel()) fail("the simulator lacks launches from kernels");
  const std::scoped_lock lock(device_mutex());
  ++chevron_launches;
  const std::size_t most_shared_bytes =
      arguments == nullptr ? most_shared_bytes_of_any : kernels[kernel].most_shared_bytes;
  const cudaError_t status = launch(name, chevrons, {caller, kernel, arguments}, most_shared_bytes);
  if (status != cudaSuccess && observer == nullptr)
    std::fprintf(stderr, "cuda-sim: %s\n", cudaGetErrorString(status));
  if (status == cudaErrorLaunchFailure || status == cudaErrorAssert) defer_last_error();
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

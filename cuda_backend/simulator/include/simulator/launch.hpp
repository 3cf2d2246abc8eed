// Starting kernels, and what the rewriter puts in place of the syntax that only nvcc reads.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "engine.hpp"
#include "host_api.hpp"

namespace gpuduel::simulator {

/// Runs a kernel's function for one thread.
using Caller = void (*)(const void* kernel, void** arguments);

void declare_kernel(const void* kernel, Caller caller, std::string_view name);

/// cudaLaunchKernel takes a bare address, so it must first be told the kernel's parameters.
template <class... Parameters>
void declare_kernel(void (*kernel)(Parameters...), std::string_view name) {
  const Caller caller = [](const void* address, [[maybe_unused]] void** arguments) {
    [&]<std::size_t... i>(std::index_sequence<i...>) {
      reinterpret_cast<void (*)(Parameters...)>(const_cast<void*>(address))(
          *static_cast<Parameters*>(arguments[i])...);
    }(std::index_sequence_for<Parameters...>{});
  };
  declare_kernel(reinterpret_cast<const void*>(kernel), caller, name);
}

/// What stands between `<<<` and `>>>`.
struct Chevrons {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes;

  Chevrons(dim3 grid, dim3 block, std::size_t dynamic_bytes = 0, cudaStream_t = nullptr)
      : blocks(grid), threads(block), shared_bytes(dynamic_bytes) {}
};

/// A fault is printed, and comes back from the next call that waits for the device.
void launch_unchecked(std::string_view name, const Chevrons& chevrons, Caller caller, const void* call);

/// `call` passes its arguments on to the kernel, which leaves overloads and templates to the compiler.
template <class Call>
auto launcher(std::string_view name, Call call, Chevrons chevrons) {
  return [=](auto&&... arguments) {
    const auto thread = [&] { call(arguments...); };
    const Caller caller = [](const void* address, void**) { (*static_cast<decltype(&thread)>(address))(); };
    launch_unchecked(name, chevrons, caller, &thread);
  };
}

template <class T>
bool declare_shared(T& variable) {
  declare_shared(&variable, sizeof(T));
  return true;
}

/// Initialises a reference to any array that was `extern __shared__`.
struct ExternShared {
  template <class Array>
  operator Array&() const {
    return *static_cast<Array*>(dynamic_shared_memory());
  }
};

}  // namespace gpuduel::simulator

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

cudaError_t cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                             std::size_t shared_bytes = 0, cudaStream_t stream = nullptr);
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value);

template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          std::size_t shared_bytes);

template <class... Parameters>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void (*kernel)(Parameters...),
                                                          int threads, std::size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, reinterpret_cast<const void*>(kernel), threads,
                                                       shared_bytes);
}

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)

// Starting kernels, and what the rewriter puts in place of `<<< >>>`.
#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include "engine.hpp"
#include "host_api.hpp"

namespace gpuduel::simulator {

/// Runs a kernel's function for one thread.
using Caller = void (*)(const void* kernel, void** arguments);

/// A GPU gives each thread the bytes of an argument, and runs no constructor or destructor for it. So does
/// the simulator: the C++ ABI passes a class that has either by its address, which may as well be of bytes.
template <class T>
struct Argument {
  struct Bytes {
    alignas(T) unsigned char bytes[sizeof(T)];
  };

  static constexpr bool is_passed_by_address =
      !std::is_trivially_destructible_v<T> ||
      std::is_copy_constructible_v<T> != std::is_trivially_copy_constructible_v<T> ||
      std::is_move_constructible_v<T> != std::is_trivially_move_constructible_v<T>;

  using Copied = std::conditional_t<is_passed_by_address, Bytes, T>;
  using Passed = std::conditional_t<is_passed_by_address, Bytes&&, T>;
};

template <class Indices, class... Parameters>
struct KernelCaller;

template <std::size_t... i, class... Parameters>
struct KernelCaller<std::index_sequence<i...>, Parameters...> {
  /// Not instrumented, because the arguments lie in the host's memory.
  __attribute__((no_sanitize("thread", "undefined"))) static void call(const void* kernel,
                                                                       [[maybe_unused]] void** arguments) {
    reinterpret_cast<void (*)(typename Argument<Parameters>::Passed...)>(const_cast<void*>(kernel))(
        typename Argument<Parameters>::Copied(
            *static_cast<typename Argument<Parameters>::Copied*>(arguments[i]))...);
  }
};

template <class... Parameters>
inline constexpr Caller caller_for =
    KernelCaller<std::index_sequence_for<Parameters...>, Parameters...>::call;

void declare_kernel(const void* kernel, Caller caller, std::string_view name);

/// cudaLaunchKernel takes a bare address, so it must first be told the kernel's parameters.
template <class... Parameters>
void declare_kernel(void (*kernel)(Parameters...), std::string_view name) {
  declare_kernel(reinterpret_cast<const void*>(kernel), caller_for<Parameters...>, name);
}

/// What stands between `<<<` and `>>>`.
struct Chevrons {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes;

  Chevrons(dim3 grid, dim3 block, std::size_t dynamic_bytes = 0, cudaStream_t = nullptr)
      : blocks(grid), threads(block), shared_bytes(dynamic_bytes) {}
};

/// A fault is printed, and comes back from the next call that waits for the device. With no `arguments`,
/// `kernel` is not a kernel's address but whatever `caller` needs.
void launch_unchecked(std::string_view name, const Chevrons& chevrons, Caller caller, const void* kernel,
                      void** arguments = nullptr);

/// Converts the arguments once, on the host.
template <class... Parameters>
  requires(!std::is_reference_v<Parameters> && ...)
void launch_by_address(std::string_view name, const Chevrons& chevrons, void (*kernel)(Parameters...),
                       std::type_identity_t<Parameters>... arguments) {
  void* addresses[] = {static_cast<void*>(__builtin_addressof(arguments))..., nullptr};
  launch_unchecked(name, chevrons, caller_for<Parameters...>, reinterpret_cast<const void*>(kernel),
                   addresses);
}

/// Picks from overloads and templates the kernel with just these parameters.
template <class... Parameters>
struct KernelTaking {
  using Kernel = void (*)(Parameters...);
  Kernel operator()(Kernel kernel) const { return kernel; }
};

/// Takes a kernel that has no overloads.
struct OnlyKernel {
  template <class Kernel>
  Kernel* operator()(Kernel* kernel) const {
    return kernel;
  }
};

/// Each thread runs `call`, which leaves deduction and default arguments to the compiler.
template <class Call, class... Given>
void launch_by_name(std::string_view name, const Chevrons& chevrons, const Call& call, Given&... given) {
  const auto thread = [&]() __attribute__((no_sanitize("thread"))) { call(given...); };
  const Caller caller = [](const void* address, void**) { (*static_cast<decltype(&thread)>(address))(); };
  launch_unchecked(name, chevrons, caller, &thread);
}

/// `find` gives the kernel's name to a picker, for its address. Plain code with plain arguments does without,
/// so that a short kernel can be inlined.
template <class Call, class Find>
auto launcher(std::string_view name, Call call, Find find, Chevrons chevrons) {
  return [=]<class... Given>(Given&&... given) {
    using Exact = KernelTaking<std::decay_t<Given>...>;
    // NOLINTNEXTLINE(bugprone-branch-clone): a plain launch must not even try the branches between
    if constexpr (!is_instrumented && (!std::is_class_v<std::decay_t<Given>> && ...)) {
      launch_by_name(name, chevrons, call, given...);
    } else if constexpr (requires {
                           launch_by_address(name, chevrons, find(Exact{}), std::forward<Given>(given)...);
                         }) {
      launch_by_address(name, chevrons, find(Exact{}), std::forward<Given>(given)...);
    } else if constexpr (requires {
                           launch_by_address(name, chevrons, find(OnlyKernel{}),
                                             std::forward<Given>(given)...);
                         }) {
      launch_by_address(name, chevrons, find(OnlyKernel{}), std::forward<Given>(given)...);
    } else {
      launch_by_name(name, chevrons, call, given...);
    }
  };
}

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

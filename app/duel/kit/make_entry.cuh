// Compiled after a user's .cu file, on every change to it, so it is kept small.
#pragma once

#include <type_traits>
#include <utility>

#include "entry.hpp"

namespace gpuduel::duel_kit {

template <class T>
constexpr Number number_of() {
  if (std::is_same_v<T, bool>) return Number::boolean;
  if (std::is_same_v<T, float>) return Number::f32;
  if (std::is_same_v<T, double>) return Number::f64;
  if (!std::is_integral_v<T> || sizeof(T) < 4) return Number::other;
  if (sizeof(T) == 4) return std::is_signed_v<T> ? Number::i32 : Number::u32;
  return std::is_signed_v<T> ? Number::i64 : Number::u64;
}

// GLM's vectors and matrices name their numbers' type, and CUDA's vectors have an x.
template <class T>
concept NamesItsNumber = requires { typename T::value_type; };
template <class T>
concept HasX = requires(T vector) { vector.x; };

template <class Whole, class Part>
constexpr ParameterType made_of(bool is_pointer) {
  return {number_of<Part>(), static_cast<int>(sizeof(Whole) / sizeof(Part)), is_pointer};
}

template <class T>
constexpr ParameterType type_of(bool is_pointer = false) {
  if constexpr (std::is_same_v<T, cudaStream_t>) {
    return {Number::stream, 1, false};
  } else if constexpr (std::is_pointer_v<T>) {
    using Pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
    return is_pointer ? ParameterType{Number::other, 1, true} : type_of<Pointee>(true);
  } else if constexpr (NamesItsNumber<T>) {
    return made_of<T, typename T::value_type>(is_pointer);
  } else if constexpr (HasX<T>) {
    return made_of<T, decltype(T::x)>(is_pointer);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return made_of<T, T>(is_pointer);
  } else {
    return {Number::other, 1, is_pointer};
  }
}

template <class Result, class... Parameters, std::size_t... i>
void call(Result (*function)(Parameters...), [[maybe_unused]] void** arguments, std::index_sequence<i...>) {
  function(*static_cast<std::decay_t<Parameters>*>(arguments[i])...);
}

inline const char* problem_of(cudaError_t status) {
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

/// In blocks of 16 × 16 threads over the output.
template <class... Parameters>
const char* launch_kernel(void (*kernel)(Parameters...), [[maybe_unused]] const char* name, void** arguments,
                          int width, int height, void* stream) {
  constexpr int side = 16;
#ifdef GPUDUEL_SIMULATED
  simulator::declare_kernel(kernel, name);
#endif
  const dim3 blocks((width + side - 1) / side, (height + side - 1) / side);
  return problem_of(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), blocks, dim3(side, side),
                                     arguments, 0, static_cast<cudaStream_t>(stream)));
}

/// A function that is not given the worker's stream may use any, so the device is waited for on both sides.
template <class Result, class... Parameters>
const char* call_host_function(Result (*function)(Parameters...), const char*, void** arguments, int, int,
                               void* stream) {
  constexpr bool takes_stream = (std::is_same_v<std::decay_t<Parameters>, cudaStream_t> || ...);
  cudaError_t status = takes_stream ? cudaSuccess : cudaStreamSynchronize(static_cast<cudaStream_t>(stream));
  if (status != cudaSuccess) return problem_of(status);
  duel_kit::call(function, arguments, std::index_sequence_for<Parameters...>{});
  status = cudaGetLastError();
  return problem_of(status != cudaSuccess || takes_stream ? status : cudaDeviceSynchronize());
}

template <class Result, class... Parameters>
Entry entry_of(Result (*)(Parameters...), decltype(Entry::launch) launch) {
  // With one more, as an array cannot be empty.
  static const ParameterType types[] = {type_of<std::decay_t<Parameters>>()..., {}};
  return {sizeof...(Parameters), types, launch};
}

}  // namespace gpuduel::duel_kit

// Atomics, fences and cache hints. Only one thread runs at a time, so plain loads and stores do.
#pragma once

#include <type_traits>
#include <utility>

#include "engine.hpp"

namespace gpuduel::simulator {

/// Signed atomics wrap round.
template <class T>
T wrapping_add(T a, T b) {
  if constexpr (std::is_same_v<T, int>)
    return static_cast<int>(static_cast<unsigned>(a) + static_cast<unsigned>(b));
  return a + b;
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses):
// CUDA's names, made from types
inline namespace simulated_cuda {

// Each takes the types that CUDA's takes, so that what builds here builds there.
#define GPUDUEL_ATOMIC(name, result, ...)                   \
  template <::gpuduel::simulator::OneOf<__VA_ARGS__> T>     \
  T name(T* slot, std::type_identity_t<T> value) {          \
    ::gpuduel::simulator::require_aligned(slot, sizeof(T)); \
    const T old = *slot;                                    \
    *slot = result;                                         \
    return old;                                             \
  }                                                         \
  template <class T>                                        \
  T name##_block(T* slot, std::type_identity_t<T> value) {  \
    return name(slot, value);                               \
  }                                                         \
  template <class T>                                        \
  T name##_system(T* slot, std::type_identity_t<T> value) { \
    return name(slot, value);                               \
  }

GPUDUEL_ATOMIC(atomicAdd, ::gpuduel::simulator::wrapping_add(old, value), int, unsigned, unsigned long long,
               float, double)
GPUDUEL_ATOMIC(atomicSub, static_cast<T>(static_cast<unsigned>(old) - static_cast<unsigned>(value)), int,
               unsigned)
GPUDUEL_ATOMIC(atomicExch, value, int, unsigned, unsigned long long, float)
GPUDUEL_ATOMIC(atomicMin, value < old ? value : old, int, unsigned, long long, unsigned long long)
GPUDUEL_ATOMIC(atomicMax, value > old ? value : old, int, unsigned, long long, unsigned long long)
GPUDUEL_ATOMIC(atomicAnd, (old & value), int, unsigned, long long, unsigned long long)
GPUDUEL_ATOMIC(atomicOr, old | value, int, unsigned, long long, unsigned long long)
GPUDUEL_ATOMIC(atomicXor, old ^ value, int, unsigned, long long, unsigned long long)
GPUDUEL_ATOMIC(atomicInc, old >= value ? 0 : old + 1, unsigned)
GPUDUEL_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1, unsigned)
#undef GPUDUEL_ATOMIC

template <::gpuduel::simulator::OneOf<int, unsigned, unsigned long long, unsigned short> T>
T atomicCAS(T* slot, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  ::gpuduel::simulator::require_aligned(slot, sizeof(T));
  return *slot == expected ? std::exchange(*slot, value) : *slot;
}

template <class T>
T atomicCAS_block(T* slot, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return atomicCAS(slot, expected, value);
}

inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __threadfence_system() {}

template <class T>
T __ldg(const T* from) {
  ::gpuduel::simulator::require_aligned(from, alignof(T));
  return *from;
}
template <class T>
T __ldca(const T* from) {
  return __ldg(from);
}
template <class T>
T __ldcg(const T* from) {
  return __ldg(from);
}
template <class T>
T __ldcs(const T* from) {
  return __ldg(from);
}
template <class T>
T __ldcv(const T* from) {
  return __ldg(from);
}
template <class T>
T __ldlu(const T* from) {
  return __ldg(from);
}

template <class T>
void __stwb(T* to, std::type_identity_t<T> value) {
  ::gpuduel::simulator::require_aligned(to, alignof(T));
  *to = value;
}
template <class T>
void __stcg(T* to, std::type_identity_t<T> value) {
  __stwb(to, value);
}
template <class T>
void __stcs(T* to, std::type_identity_t<T> value) {
  __stwb(to, value);
}
template <class T>
void __stwt(T* to, std::type_identity_t<T> value) {
  __stwb(to, value);
}

}  // namespace simulated_cuda
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)

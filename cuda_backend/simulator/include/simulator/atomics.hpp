// Atomics, fences and cache hints. Only one thread runs at a time, so plain loads and stores do.
// All are inlined, so that the checker and the counters see the line that calls them.
#pragma once

#include <type_traits>

#include "engine.hpp"

namespace gpuduel::simulator {

/// Signed atomics wrap round.
template <class T>
T wrapping_add(T a, T b) {
  if constexpr (std::is_same_v<T, int>)
    return static_cast<int>(static_cast<unsigned>(a) + static_cast<unsigned>(b));
  return a + b;
}

/// Stores `change(old)`, and returns the old value.
template <bool needs_old_value = true, class T, class Change>
[[gnu::always_inline]] inline T atomic_update(T* slot, Change change) {
  require_aligned(slot, sizeof(T));
  if constexpr (is_instrumented) {
    const T old = from_word<T>(begin_atomic(slot, sizeof(T), needs_old_value));
    end_atomic(slot, to_word<T>(change(old)), sizeof(T));
    return old;
  } else {
    const T old = *slot;
    *slot = change(old);
    return old;
  }
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses):
// CUDA's names, made from types
inline namespace simulated_cuda {

// Each takes the types that CUDA's takes, so that what builds here builds there.
#define GPUDUEL_ATOMIC(name, result, ...)                                                     \
  template <::gpuduel::simulator::OneOf<__VA_ARGS__> T>                                       \
  [[gnu::always_inline]] inline T name(T* slot, std::type_identity_t<T> value) {              \
    return ::gpuduel::simulator::atomic_update(slot, [value](T old) -> T { return result; }); \
  }                                                                                           \
  GPUDUEL_SCOPED_ATOMICS(name)

#define GPUDUEL_SCOPED_ATOMICS(name)                                                      \
  template <class T>                                                                      \
  [[gnu::always_inline]] inline T name##_block(T* slot, std::type_identity_t<T> value) {  \
    return name(slot, value);                                                             \
  }                                                                                       \
  template <class T>                                                                      \
  [[gnu::always_inline]] inline T name##_system(T* slot, std::type_identity_t<T> value) { \
    return name(slot, value);                                                             \
  }

GPUDUEL_ATOMIC(atomicAdd, ::gpuduel::simulator::wrapping_add(old, value), int, unsigned, unsigned long long,
               float, double)
GPUDUEL_ATOMIC(atomicSub, static_cast<T>(static_cast<unsigned>(old) - static_cast<unsigned>(value)), int,
               unsigned)
GPUDUEL_ATOMIC(atomicMin, value < old ? value : old, int, unsigned, long long, unsigned long long)
GPUDUEL_ATOMIC(atomicMax, value > old ? value : old, int, unsigned, long long, unsigned long long)
GPUDUEL_ATOMIC(atomicAnd, (old & value), int, unsigned, long long, unsigned long long)
GPUDUEL_ATOMIC(atomicOr, old | value, int, unsigned, long long, unsigned long long)
GPUDUEL_ATOMIC(atomicXor, old ^ value, int, unsigned, long long, unsigned long long)
GPUDUEL_ATOMIC(atomicInc, old >= value ? 0 : old + 1, unsigned)
GPUDUEL_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1, unsigned)

template <::gpuduel::simulator::OneOf<int, unsigned, unsigned long long, float> T>
[[gnu::always_inline]] inline T atomicExch(T* slot, std::type_identity_t<T> value) {
  return ::gpuduel::simulator::atomic_update<false>(slot, [value](T) { return value; });
}
GPUDUEL_SCOPED_ATOMICS(atomicExch)
#undef GPUDUEL_ATOMIC
#undef GPUDUEL_SCOPED_ATOMICS

template <::gpuduel::simulator::OneOf<int, unsigned, unsigned long long, unsigned short> T>
[[gnu::always_inline]] inline T atomicCAS(T* slot, std::type_identity_t<T> expected,
                                          std::type_identity_t<T> value) {
  return ::gpuduel::simulator::atomic_update(slot, [=](T old) { return old == expected ? value : old; });
}

template <class T>
[[gnu::always_inline]] inline T atomicCAS_block(T* slot, std::type_identity_t<T> expected,
                                                std::type_identity_t<T> value) {
  return atomicCAS(slot, expected, value);
}

inline void __threadfence() { gpuduel::simulator::fence(gpuduel::simulator::FenceScope::device); }
inline void __threadfence_block() { gpuduel::simulator::fence(gpuduel::simulator::FenceScope::block); }
inline void __threadfence_system() { __threadfence(); }

template <class T>
[[gnu::always_inline]] inline T __ldg(const T* from) {
  ::gpuduel::simulator::require_aligned(from, alignof(T));
  return *from;
}
template <class T>
[[gnu::always_inline]] inline T __ldca(const T* from) {
  return __ldg(from);
}
template <class T>
[[gnu::always_inline]] inline T __ldcg(const T* from) {
  return __ldg(from);
}
template <class T>
[[gnu::always_inline]] inline T __ldcs(const T* from) {
  return __ldg(from);
}
template <class T>
[[gnu::always_inline]] inline T __ldcv(const T* from) {
  return __ldg(from);
}
template <class T>
[[gnu::always_inline]] inline T __ldlu(const T* from) {
  return __ldg(from);
}

template <class T>
[[gnu::always_inline]] inline void __stwb(T* to, std::type_identity_t<T> value) {
  ::gpuduel::simulator::require_aligned(to, alignof(T));
  *to = value;
}
template <class T>
[[gnu::always_inline]] inline void __stcg(T* to, std::type_identity_t<T> value) {
  __stwb(to, value);
}
template <class T>
[[gnu::always_inline]] inline void __stcs(T* to, std::type_identity_t<T> value) {
  __stwb(to, value);
}
template <class T>
[[gnu::always_inline]] inline void __stwt(T* to, std::type_identity_t<T> value) {
  __stwb(to, value);
}

}  // namespace simulated_cuda
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)

// What the rewriter adds to declarations, so that the simulator knows a kernel's arrays and their names.
// Instrumented and plain files may share a program, so whatever differs between them is `static`.
#pragma once

#include <cstddef>
#include <type_traits>

#include "engine.hpp"

namespace gpuduel::simulator {

/// Room for a whole block of threads that each store 16 bytes too far.
inline constexpr std::size_t guard_bytes = 16 << 10;

/// How source code names an array and its elements.
struct Spelling {
  const char* name = nullptr;
  std::size_t element_bytes = 1;
  /// The last extent of an array of two dimensions, or 0.
  std::size_t row_elements = 0;
  bool is_scalar = false;
};

template <class T>
constexpr Spelling spelling_of(const char* name) {
  return {name, sizeof(std::remove_all_extents_t<T>), std::rank_v<T> == 2 ? std::extent_v<T, 1> : 0,
          !std::is_array_v<T>};
}

void poison_shared(const volatile void* variable, std::size_t bytes);
void add_and_poison_shared(const volatile void* variable, std::size_t bytes, Spelling spelling);
void add_variable(const volatile void* variable, std::size_t bytes, MemoryKind kind, Spelling spelling);
void add_pointer(const volatile void* pointer, const char* name, std::size_t element_bytes);

/// A `__shared__` variable. Instrumented, it lies between two gaps, which take the accesses that miss it.
template <class T, std::size_t alignment, bool has_gaps = is_instrumented>
struct SharedStorage {
  alignas(alignment) T value;
};

template <class T, std::size_t alignment>
struct SharedStorage<T, alignment, true> {
  alignas(alignment) alignas(128) std::byte gap_before[guard_bytes];
  T value;
  std::byte gap_after[guard_bytes];
};

/// Dynamic shared memory starts at `guard_bytes`.
extern std::byte dynamic_shared_storage[];

// Each of these returns a value for a declaration to take, because a call may not stand outside a function.

/// Poisons the variable when a block first comes to it.
template <class T>
[[gnu::always_inline]] static inline bool declare_shared(T& variable, const char* name) {
  if constexpr (is_instrumented) {
    add_and_poison_shared(&variable, sizeof(T), spelling_of<T>(name));
  } else {
    poison_shared(&variable, sizeof(T));
  }
  return true;
}

/// A constant needs no record, since both sides may read it.
template <class T>
static bool declare_variable(T& variable, const char* name, MemoryKind kind) {
  if constexpr (is_instrumented && !std::is_const_v<T>)
    add_variable(&variable, sizeof(T), kind, spelling_of<T>(name));
  return true;
}

/// For a kernel's parameter.
template <class T>
[[gnu::always_inline]] static inline bool declare_pointer(T* pointer, const char* name) {
  if constexpr (is_instrumented && std::is_object_v<T> && requires { sizeof(T); }) {
    add_pointer(pointer, name, sizeof(std::remove_all_extents_t<T>));
  }
  return true;
}

/// For an `extern __shared__` array.
template <class T>
[[gnu::always_inline]] static inline bool declare_dynamic(T& array, const char* name) {
  if constexpr (is_instrumented) add_pointer(&array, name, sizeof(std::remove_all_extents_t<T>));
  return true;
}

}  // namespace gpuduel::simulator

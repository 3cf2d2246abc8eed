// What the inline parts of the simulator, and of Span and Workspace, call in its library.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "instrumented.hpp"

namespace gpuduel::simulator {

template <class T, class... Types>
concept OneOf = (std::same_as<T, Types> || ...);

template <class T>
std::uint64_t to_word(T value) {
  static_assert(sizeof(T) <= sizeof(std::uint64_t));
  std::uint64_t word = 0;
  __builtin_memcpy(&word, &value, sizeof(T));
  return word;
}

template <class T>
T from_word(std::uint64_t word) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &word, sizeof(T));
  return value;
}

/// As a default argument, the place of the call.
struct Site {
  const char* file;
  int line;

  Site(const char* caller_file = __builtin_FILE(), int caller_line = __builtin_LINE())
      : file(caller_file), line(caller_line) {}
};

/// Waits for the whole block. Returns how many of its threads voted true.
int meet_block(bool vote, Site site);

enum class WarpOp { sync, shuffle, ballot, match, add, min, max, bit_and, bit_or, bit_xor };

/// Waits for the lanes in `mask`, and returns this lane's result. Only a shuffle has a `source` lane.
std::uint64_t meet_warp(WarpOp op, unsigned mask, std::uint64_t value, unsigned source = 0);

/// The lanes of this warp that come to `site` before they wait for anything else.
unsigned lanes_at(Site site);

unsigned current_lane();

/// Lets the block's other threads run.
void yield();

/// Stores and loads of words that blocks wait for. A load may lag behind, as if their writer were still
/// running.
void publish_word(void* slot, std::uint64_t word, std::size_t bytes);
std::uint64_t peek_word(const void* slot, std::size_t bytes);

enum class FenceScope { block, device };
void fence(FenceScope scope);

/// The two halves of an atomic in instrumented code, where a plain load and store would seem to race.
std::uint64_t begin_atomic(const void* slot, std::size_t bytes, bool needs_old_value);
void end_atomic(void* slot, std::uint64_t word, std::size_t bytes);

/// Its address never changes.
void* dynamic_shared_memory();

/// The host may touch only managed and pinned memory.
enum class MemoryKind { device, constant, shared, managed, pinned };

/// Makes a buffer from cudaMalloc unwritten again, and gives it a name for messages.
void poison_buffer(void* buffer, const char* name, std::size_t element_bytes);

/// Lets kernels load these bytes whether or not anything has written them.
void excuse_unwritten(const void* first, std::size_t bytes);

/// Where two kinds are found on one line, the earlier in this list is reported.
enum class FaultKind { barrier, launch, out_of_bounds, wrong_memory, race, uninitialised };

// Each of these ends the launch with an error.
[[noreturn]] void fail(const char* problem);
[[noreturn]] void fail_outside(const char* what, std::int64_t index, std::int64_t size);
[[noreturn]] void fail_misaligned(std::size_t alignment);

inline void require_inside(const char* what, std::int64_t index, std::int64_t size) {
  if (index < 0 || index >= size) fail_outside(what, index, size);
}

inline void require_aligned(const volatile void* address, std::size_t alignment) {
  if (reinterpret_cast<std::uintptr_t>(address) % alignment != 0) fail_misaligned(alignment);
}

}  // namespace gpuduel::simulator

/// In host code it aborts, as usual. It takes the place of `__assert_fail`, so it must be declared like it:
/// older C libraries repeat that declaration each time that <assert.h> is included.
extern "C" [[noreturn]] void gpuduel_fail_assertion(const char* condition, const char* file, unsigned line,
                                                    const char* function) noexcept;

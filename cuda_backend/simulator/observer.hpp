// What the simulator tells whoever watches it. Loads and stores come by way of the compiler's hooks instead.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "simulator/engine.hpp"

namespace gpuduel::simulator {

struct Array;

/// An address in compiled code that a call returns to. It stands for the source line of the call.
using CodeAddress = const void*;

enum class Operation {
  load,
  store,
  /// Atomic in global memory, and plain in shared memory.
  volatile_load,
  volatile_store,
  /// `peek` and `publish`.
  atomic_load,
  atomic_store,
  atomic_update,
  /// An atomic update that needs no earlier value.
  atomic_exchange,
  /// A store by an asynchronous copy, which lasts until `end_copy`.
  copy,
};

/// The device's mutex is held for each call.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void begin_launch(std::string_view kernel) = 0;
  /// `shared_bytes` is what a block used.
  virtual void end_launch(std::size_t shared_bytes) = 0;
  virtual void begin_block() = 0;
  virtual void end_block() = 0;
  virtual void pass_barrier(CodeAddress barrier, unsigned returned_threads) = 0;
  virtual void join_lanes(unsigned warp, unsigned lanes) = 0;
  virtual void end_copy(const void* target, std::size_t bytes) = 0;

  // By the running thread.
  virtual void fence(FenceScope scope) = 0;
  virtual void access(Operation operation, const void* address, std::size_t bytes, CodeAddress code) = 0;
  virtual void name_pointer(const void* pointer, const char* name, std::size_t element_bytes) = 0;

  /// A copy or a memset has changed these bytes.
  virtual void fill(Array& array, std::size_t offset, std::size_t bytes) = 0;
  /// From now on these bytes count as written.
  virtual void excuse(const void* first, std::size_t bytes) = 0;
  /// An array has moved or gone.
  virtual void forget_addresses() = 0;
  /// The host has waited for the device.
  virtual void synchronise() = 0;

  /// With no `code`, the line is that of the user's call that led here.
  virtual void fault(FaultKind kind, std::string message, CodeAddress code) = 0;
  /// Given once for each text.
  virtual void note(std::string_view message) = 0;
  /// If not, any memory may stand for the device's.
  virtual bool separates_memories() const = 0;
  /// Whether this launch has been seen to write outside an array.
  virtual bool has_seen_overrun() const = 0;
};

/// Null while nothing watches.
inline constinit Observer* observer = nullptr;

}  // namespace gpuduel::simulator

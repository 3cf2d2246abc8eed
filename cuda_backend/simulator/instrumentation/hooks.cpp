// The functions that `-fsanitize=thread` and `-fsanitize-coverage=trace-pc` make the compiler call. They take
// the place of ThreadSanitizer's library.
#include <array>
#include <cstring>

#include "errors.hpp"
#include "instrumentation/watcher.hpp"
#include "scheduler.hpp"

namespace gpuduel::simulator {
namespace {

/// The only observer that there is.
Watcher& active_watcher() { return *static_cast<Watcher*>(observer); }

struct HostSite {
  CodeAddress code = nullptr;
  unsigned version = 0;
  Watcher::Clearance clearance;
};

constinit thread_local std::array<HostSite, 128> host_sites{};

[[gnu::noinline]] void clear_host_access(HostSite& site, Operation operation, const void* address,
                                         std::size_t bytes, CodeAddress code) {
  // The watcher itself may run a template that was instrumented.
  constinit thread_local bool is_busy = false;
  if (is_busy) return;
  is_busy = true;
  const std::scoped_lock lock(device_mutex());
  site = {code, arrays_version, active_watcher().host_access(operation, address, bytes, code)};
  is_busy = false;
}

[[gnu::noinline]] void on_host_access(Operation operation, const void* address, std::size_t bytes,
                                      CodeAddress code) {
  if (!active_watcher().watching().checks) return;
  HostSite& site = host_sites[reinterpret_cast<std::uintptr_t>(code) / 4 % host_sites.size()];
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) - site.clearance.first;
  if (site.code != code || site.version != arrays_version.load(std::memory_order_relaxed) ||
      offset >= site.clearance.bytes || bytes > site.clearance.bytes - offset)
    clear_host_access(site, operation, address, bytes, code);
}

/// The compiler has taken the address for a multiple of `alignment`.
[[gnu::always_inline]] inline void on_access(Operation operation, const volatile void* place,
                                             std::size_t bytes, CodeAddress code, unsigned alignment,
                                             unsigned widest) {
  if (observer == nullptr) return;
  const void* const address = const_cast<const void*>(place);
  if (!is_in_kernel()) {
    on_host_access(operation, address, bytes, code);
  } else if (!is_local(address)) {
    if (reinterpret_cast<std::uintptr_t>(address) % alignment != 0) fail_misaligned(bytes);
    const bool is_plain = operation == Operation::load || operation == Operation::store;
    if (is_plain && alignment >= 4 &&
        active_watcher().try_access(operation == Operation::store, address, bytes, code,
                                    running_thread->number))
      return;
    active_watcher().access(operation, address, bytes, code, widest);
  }
}

[[gnu::always_inline]] inline void on_range(Operation operation, const void* address, std::size_t bytes,
                                            CodeAddress code, unsigned widest) {
  if (bytes > 0) on_access(operation, address, bytes, code, 1, widest);
}

/// Does one of C++'s own atomics. In a kernel, such an atomic on a static is only the guard of its
/// constructor.
template <class Do>
[[gnu::always_inline]] inline auto on_atomic(Operation operation, const volatile void* place,
                                             std::size_t bytes, int order, CodeAddress code, Do action) {
  if (observer != nullptr && is_in_kernel() && array_around(const_cast<const void*>(place)) != nullptr) {
    if (operation != Operation::atomic_load && order >= __ATOMIC_RELEASE) fence(FenceScope::device);
    on_range(operation, const_cast<const void*>(place), bytes, code, widest_request);
  }
  return action();
}

}  // namespace
}  // namespace gpuduel::simulator

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses,
// readability-non-const-parameter): the compiler's names and types
using namespace gpuduel::simulator;

#define GPUDUEL_CALLER __builtin_return_address(0)

extern "C" {

void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void*) {}
void __tsan_vptr_update(void*, void*) {}

void __sanitizer_cov_trace_pc() {
  if (observer != nullptr && is_in_kernel() && active_watcher().watching().counts)
    active_watcher().step(GPUDUEL_CALLER);
}

#define GPUDUEL_HOOK(name, operation, bytes)                                                                \
  void __tsan_##name##bytes(void* address) {                                                                \
    on_access(Operation::operation, address, bytes, GPUDUEL_CALLER, bytes < 8 ? bytes : 8, widest_request); \
  }                                                                                                         \
  void __tsan_unaligned_##name##bytes(void* address) {                                                      \
    on_range(Operation::operation, address, bytes, GPUDUEL_CALLER, 4);                                      \
  }

#define GPUDUEL_HOOKS(bytes)                        \
  GPUDUEL_HOOK(read, load, bytes)                   \
  GPUDUEL_HOOK(write, store, bytes)                 \
  GPUDUEL_HOOK(volatile_read, volatile_load, bytes) \
  GPUDUEL_HOOK(volatile_write, volatile_store, bytes)

GPUDUEL_HOOKS(1)
GPUDUEL_HOOKS(2)
GPUDUEL_HOOKS(4)
GPUDUEL_HOOKS(8)
GPUDUEL_HOOKS(16)

// For a struct that is too large or too loosely aligned for one request.
void __tsan_read_range(void* address, std::size_t bytes) {
  on_range(Operation::load, address, bytes, GPUDUEL_CALLER, 4);
}
void __tsan_write_range(void* address, std::size_t bytes) {
  on_range(Operation::store, address, bytes, GPUDUEL_CALLER, 4);
}

// Clang copies every struct with these.
void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  on_range(Operation::load, from, bytes, GPUDUEL_CALLER, widest_request);
  on_range(Operation::store, to, bytes, GPUDUEL_CALLER, widest_request);
  return std::memmove(to, from, bytes);
}
[[gnu::alias("__tsan_memmove")]] void* __tsan_memcpy(void* to, const void* from, std::size_t bytes);

void* __tsan_memset(void* to, int byte, std::size_t bytes) {
  on_range(Operation::store, to, bytes, GPUDUEL_CALLER, widest_request);
  return std::memset(to, byte, bytes);
}

// The compiler leaves C++'s own atomics to these, so host threads depend on their being real.
#define GPUDUEL_UPDATE(bits, name, builtin)                                                \
  std::uint##bits##_t __tsan_atomic##bits##_##name(volatile std::uint##bits##_t* slot,     \
                                                   std::uint##bits##_t value, int order) { \
    return on_atomic(Operation::atomic_update, slot, bits / 8, order, GPUDUEL_CALLER,      \
                     [&] { return builtin(slot, value, __ATOMIC_SEQ_CST); });              \
  }

#define GPUDUEL_COMPARE(bits, name)                                                                         \
  int __tsan_atomic##bits##_##name(volatile std::uint##bits##_t* slot, std::uint##bits##_t* expected,       \
                                   std::uint##bits##_t value, int order, int) {                             \
    return on_atomic(Operation::atomic_update, slot, bits / 8, order, GPUDUEL_CALLER, [&] {                 \
      return __atomic_compare_exchange_n(slot, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
    });                                                                                                     \
  }

#define GPUDUEL_ATOMICS(bits)                                                                           \
  std::uint##bits##_t __tsan_atomic##bits##_load(const volatile std::uint##bits##_t* slot, int order) { \
    return on_atomic(Operation::atomic_load, slot, bits / 8, order, GPUDUEL_CALLER,                     \
                     [&] { return __atomic_load_n(slot, __ATOMIC_SEQ_CST); });                          \
  }                                                                                                     \
  void __tsan_atomic##bits##_store(volatile std::uint##bits##_t* slot, std::uint##bits##_t value,       \
                                   int order) {                                                         \
    on_atomic(Operation::atomic_store, slot, bits / 8, order, GPUDUEL_CALLER,                           \
              [&] { __atomic_store_n(slot, value, __ATOMIC_SEQ_CST); });                                \
  }                                                                                                     \
  GPUDUEL_UPDATE(bits, exchange, __atomic_exchange_n)                                                   \
  GPUDUEL_UPDATE(bits, fetch_add, __atomic_fetch_add)                                                   \
  GPUDUEL_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                   \
  GPUDUEL_UPDATE(bits, fetch_and, __atomic_fetch_and)                                                   \
  GPUDUEL_UPDATE(bits, fetch_or, __atomic_fetch_or)                                                     \
  GPUDUEL_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                   \
  GPUDUEL_COMPARE(bits, compare_exchange_strong)                                                        \
  GPUDUEL_COMPARE(bits, compare_exchange_weak)                                                          \
  std::uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                       \
      volatile std::uint##bits##_t* slot, std::uint##bits##_t expected, std::uint##bits##_t value,      \
      int order, int) {                                                                                 \
    __tsan_atomic##bits##_compare_exchange_strong(slot, &expected, value, order, order);                \
    return expected;                                                                                    \
  }

GPUDUEL_ATOMICS(8)
GPUDUEL_ATOMICS(16)
GPUDUEL_ATOMICS(32)
GPUDUEL_ATOMICS(64)

void __tsan_atomic_thread_fence(int) {
  if (is_in_kernel()) fence(FenceScope::device);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
void __tsan_atomic_signal_fence(int) {}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses,
// readability-non-const-parameter)

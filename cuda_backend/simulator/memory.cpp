// Device memory and shared memory: poisoned, and with guard zones.
#include "memory.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <new>
#include <vector>

#include <gpuduel/workspace.hpp>

#include "errors.hpp"
#include "simulator/engine.hpp"

namespace gpuduel::simulator {
namespace {

constexpr cudaDeviceProp device;

/// Room for a whole block of threads that each store 16 bytes too far.
constexpr std::size_t guard_bytes = 16 << 10;
constexpr std::align_val_t alignment{256};

void fill(std::byte* first, std::size_t bytes, std::uint32_t word) {
  for (std::size_t i = 0; i < bytes / 4; ++i) std::memcpy(first + 4 * i, &word, 4);
  std::memcpy(first + bytes / 4 * 4, &word, bytes % 4);
}

/// Each zone has its own signalling NaN, so that neither a copy from another nor arithmetic leaves it as it
/// was.
struct GuardZone {
  std::byte* first;

  std::uint32_t word() const {
    return 0xffa00000U | (reinterpret_cast<std::uintptr_t>(first) / 256 & 0x1fffff);
  }
  void lay() const { fill(first, guard_bytes, word()); }

  bool is_whole() const {
    const std::uint32_t expected = word();
    return std::memcmp(first, &expected, 4) == 0 && std::memcmp(first, first + 4, guard_bytes - 4) == 0;
  }

  /// Returns whether it needed mending.
  bool mend() const {
    if (is_whole()) return false;
    lay();
    return true;
  }
};

struct Heap {
  /// Sizes by first byte.
  std::map<std::byte*, std::size_t, std::greater<>> buffers;
  std::size_t used = 0;
};

/// Never destroyed, because static objects may own device memory.
Heap& heap() {
  static Heap& only = *new Heap;
  return only;
}

alignas(1024) std::byte shared_memory[device.sharedMemPerBlockOptin + guard_bytes];
constinit std::vector<const volatile void*> declared_in_block;
std::size_t declared_bytes = 0;

/// Checks one side of a transfer. Memory that the simulator does not know is the host's.
cudaError_t check_range(const void* address, std::size_t bytes, bool is_on_device, const char* side) {
  const std::scoped_lock lock(device_mutex());
  const auto* const first = static_cast<const std::byte*>(address);
  if (const auto found = heap().buffers.lower_bound(first); found != heap().buffers.end()) {
    const auto offset = static_cast<std::size_t>(first - found->first);
    const std::size_t size = found->second;
    if (offset <= size && bytes <= size - offset) return cudaSuccess;
    if (offset <= size) {
      return report(cudaErrorInvalidValue,
                    text("the ", side, " has room for ", size - offset, " bytes, not ", bytes));
    }
  }
  if (address == nullptr) return report(cudaErrorInvalidValue, text("the ", side, " is a null pointer"));
  return is_on_device ? report(cudaErrorInvalidValue, text("the ", side, " is not device memory"))
                      : cudaSuccess;
}

}  // namespace

void* dynamic_shared_memory() { return shared_memory; }

void declare_shared(const volatile void* variable, std::size_t bytes) {
  if (std::ranges::find(declared_in_block, variable) != declared_in_block.end()) return;
  declared_in_block.push_back(variable);
  declared_bytes += bytes;
  if (declared_bytes > device.sharedMemPerBlock) fail("its __shared__ variables take more than 48 KB");
  fill(static_cast<std::byte*>(const_cast<void*>(variable)), bytes, poison_word);
}

void renew_shared_memory(std::size_t dynamic_bytes) {
  fill(shared_memory, dynamic_bytes, poison_word);
  declared_in_block.clear();
  declared_bytes = 0;
}

void guard_shared_memory(std::size_t dynamic_bytes) { GuardZone{shared_memory + dynamic_bytes}.lay(); }

std::string mend_guard_zones(std::size_t dynamic_bytes) {
  std::string problem;
  if (GuardZone{shared_memory + dynamic_bytes}.mend()) {
    problem = text("it wrote past its ", dynamic_bytes, " bytes of dynamic shared memory");
  }
  for (const auto& [first, size] : heap().buffers) {
    if (GuardZone{first - guard_bytes}.mend())
      problem = text("it wrote before the start of a device buffer of ", size, " bytes");
    if (GuardZone{first + size}.mend())
      problem = text("it wrote past the end of a device buffer of ", size, " bytes");
  }
  return problem;
}

cudaError_t copy_symbol(void* to, const void* from, std::size_t bytes, std::size_t offset, std::size_t room) {
  if (offset > room || bytes > room - offset) {
    return report(cudaErrorInvalidValue, text("the symbol has ", room, " bytes, not ", offset + bytes));
  }
  return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

using namespace gpuduel::simulator;

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  const std::scoped_lock lock(device_mutex());
  *memory = nullptr;
  if (bytes == 0) return cudaSuccess;
  const std::size_t left = device.totalGlobalMem - heap().used;
  void* const whole = bytes > left ? nullptr : operator new(bytes + 2 * guard_bytes, alignment, std::nothrow);
  if (whole == nullptr) {
    return report(cudaErrorMemoryAllocation, text("the simulator has at most ", left, " bytes left"));
  }
  std::byte* const first = static_cast<std::byte*>(whole) + guard_bytes;
  GuardZone{first - guard_bytes}.lay();
  fill(first, bytes, gpuduel::poison_word);
  GuardZone{first + bytes}.lay();
  heap().buffers[first] = bytes;
  heap().used += bytes;
  *memory = first;
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  if (memory == nullptr) return cudaSuccess;
  const std::scoped_lock lock(device_mutex());
  const auto buffer = heap().buffers.extract(static_cast<std::byte*>(memory));
  if (!buffer)
    return report(cudaErrorInvalidValue, "this is not memory from cudaMalloc, or it is already free");
  heap().used -= buffer.mapped();
  operator delete(buffer.key() - guard_bytes, alignment);
  return cudaSuccess;
}

cudaError_t cudaMemset(void* memory, int byte, std::size_t bytes) {
  if (bytes == 0) return cudaSuccess;
  if (const cudaError_t status = check_range(memory, bytes, true, "target")) return status;
  std::memset(memory, byte, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind) {
  if (const cudaError_t status = cudaDeviceSynchronize()) return status;
  if (rows == 0 || row_bytes == 0) return cudaSuccess;
  if (row_bytes > std::min(to_pitch, from_pitch))
    return report(cudaErrorInvalidValue, "a row is longer than its pitch");
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if (const cudaError_t status = check_range(to, (rows - 1) * to_pitch + row_bytes, to_device, "target"))
    return status;
  if (const cudaError_t status =
          check_range(from, (rows - 1) * from_pitch + row_bytes, from_device, "source"))
    return status;
  for (std::size_t row = 0; row < rows; ++row) {
    std::memmove(static_cast<std::byte*>(to) + row * to_pitch,
                 static_cast<const std::byte*>(from) + row * from_pitch, row_bytes);
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemsetAsync(void* memory, int byte, std::size_t bytes, cudaStream_t) {
  return cudaMemset(memory, byte, bytes);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
  return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind, cudaStream_t) {
  return cudaMemcpy2D(to, to_pitch, from, from_pitch, row_bytes, rows, kind);
}

}  // namespace simulated_cuda
// NOLINTEND(readability-identifier-naming)

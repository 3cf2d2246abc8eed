// Device memory: poisoned, and with guard zones.
#include "memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <vector>

#include <gpuduel/workspace.hpp>

#include "arrays.hpp"
#include "errors.hpp"
#include "observer.hpp"

namespace gpuduel::simulator {
namespace {

constexpr std::align_val_t buffer_alignment{256};

/// The addresses of so many freed buffers stay unused, so that the checker knows a late access for one.
constexpr std::size_t most_freed_buffers = 64;

std::size_t allocated_bytes = 0;

/// While the simulator is watched, a buffer has wide margins, so that even an index that is far out lands
/// beside its own array. They cost only addresses.
std::size_t margin_for(std::size_t bytes) {
  constexpr std::size_t megabyte = 1 << 20;
  return observer == nullptr ? guard_bytes : megabyte * std::clamp<std::size_t>(4 * bytes / megabyte, 1, 64);
}

std::byte* reserve(std::size_t bytes, std::size_t margin) {
  const std::size_t whole = bytes + 2 * margin;
  if (margin == guard_bytes)
    return static_cast<std::byte*>(operator new(whole, buffer_alignment, std::nothrow));
  void* const low =
      mmap(nullptr, whole, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return low == MAP_FAILED ? nullptr : static_cast<std::byte*>(low);
}

void release(Array& buffer) {
  allocated_bytes -= buffer.bytes;
  if (buffer.first == buffer.low + guard_bytes) {
    operator delete(buffer.low, buffer_alignment);
    remove_array(buffer);
    return;
  }
  madvise(buffer.low, buffer.high - buffer.low, MADV_DONTNEED);
  buffer.origin = Origin::freed;
  buffer.bytes = 0;
  buffer.shadow.reset();
  ++arrays_version;
  if (observer != nullptr) observer->forget_addresses();

  static auto& freed = *new std::vector<Array*>;
  freed.push_back(&buffer);
  if (freed.size() <= most_freed_buffers) return;
  munmap(freed.front()->low, freed.front()->high - freed.front()->low);
  remove_array(*freed.front());
  freed.erase(freed.begin());
}

/// An error of a call that also counts as a fault, since programs seldom look at what a call returns.
cudaError_t refuse(FaultKind kind, const char* call, const std::string& problem) {
  if (observer != nullptr) observer->fault(kind, text(call, " fails: ", problem, '.'), nullptr);
  return report(cudaErrorInvalidValue, problem);
}

/// Checks one side of a transfer. Memory that the simulator does not know is the host's.
cudaError_t check_range(const char* call, const char* side, const void* address, std::size_t bytes,
                        bool is_on_device) {
  const Array* const array = array_around(address);
  if (array == nullptr) {
    if (address == nullptr)
      return refuse(FaultKind::wrong_memory, call, text("the ", side, " is a null pointer"));
    if (!is_on_device || (observer != nullptr && !observer->separates_memories())) return cudaSuccess;
    return refuse(FaultKind::wrong_memory, call, text("the ", side, " is not device memory"));
  }
  if (array->holds(address, bytes)) return cudaSuccess;
  if (array->origin == Origin::freed)
    return refuse(FaultKind::out_of_bounds, call, text("the ", side, " has been freed"));
  const std::size_t room = array->holds(address, 0) ? array->bytes - array->offset_of(address) : 0;
  return refuse(FaultKind::out_of_bounds, call,
                text("the ", side, " has room for ", room, " bytes, not ", bytes));
}

void tell_of_fill(const void* first, std::size_t bytes) {
  if (observer == nullptr) return;
  if (Array* const array = array_around(first)) observer->fill(*array, array->offset_of(first), bytes);
}

}  // namespace

cudaError_t allocate(void** memory, std::size_t bytes, MemoryKind kind) {
  const std::scoped_lock lock(device_mutex());
  *memory = nullptr;
  if (bytes == 0) return cudaSuccess;
  const std::size_t left = cudaDeviceProp{}.totalGlobalMem - allocated_bytes;
  const std::size_t margin = margin_for(bytes);
  std::byte* const low = bytes > left ? nullptr : reserve(bytes, margin);
  if (low == nullptr) {
    return report(cudaErrorMemoryAllocation, text("the simulator has at most ", left, " bytes left"));
  }
  std::byte* const first = low + margin;
  GuardZone(first - guard_bytes).lay();
  fill_words(first, bytes, poison_word);
  GuardZone(first + bytes).lay();
  add_array({first, bytes, kind, Origin::allocated, low, first + bytes + margin});
  allocated_bytes += bytes;
  *memory = first;
  return cudaSuccess;
}

void poison_buffer(void* buffer, const char* name, std::size_t element_bytes) {
  const std::scoped_lock lock(device_mutex());
  Array* const array = array_around(buffer);
  if (array == nullptr) return;
  array->name = name;
  array->spelling = {.element_bytes = element_bytes};
  fill_words(array->first, array->bytes, poison_word);
  tell_of_fill(array->first, array->bytes);
}

std::string mend_guard_zones() {
  std::string problem;
  for (const auto& [low, array] : arrays()) {
    if (array.origin != Origin::allocated) continue;
    if (GuardZone(array.first - guard_bytes).mend())
      problem = text("it wrote before the start of a device buffer of ", array.bytes, " bytes");
    if (GuardZone(array.first + array.bytes).mend())
      problem = text("it wrote past the end of a device buffer of ", array.bytes, " bytes");
  }
  return problem;
}

cudaError_t copy_symbol(void* to, const void* from, std::size_t bytes, std::size_t offset, std::size_t room) {
  if (offset > room || bytes > room - offset) {
    const std::scoped_lock lock(device_mutex());
    return refuse(FaultKind::out_of_bounds, "A copy",
                  text("the symbol has ", room, " bytes, not ", offset + bytes));
  }
  return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}

}  // namespace gpuduel::simulator

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline namespace simulated_cuda {

using namespace gpuduel::simulator;

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return allocate(memory, bytes, MemoryKind::device);
}

cudaError_t cudaFree(void* memory) {
  const std::scoped_lock lock(device_mutex());
  if (observer != nullptr) observer->synchronise();
  if (memory == nullptr) return cudaSuccess;
  Array* const buffer = array_around(memory);
  if (buffer == nullptr || buffer->first != memory || buffer->origin != Origin::allocated)
    return refuse(FaultKind::wrong_memory, "cudaFree",
                  "this is not memory from cudaMalloc, or it is already free");
  release(*buffer);
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void* memory, std::size_t bytes, unsigned) {
  const std::scoped_lock lock(device_mutex());
  auto* const first = static_cast<std::byte*>(memory);
  if (first == nullptr || bytes == 0) return report(cudaErrorInvalidValue, "there is no memory to register");
  const auto below = arrays().lower_bound(first + bytes - 1);
  if (below != arrays().end() && std::less<>()(first, below->second.high))
    return report(cudaErrorInvalidValue, "the device knows some of this memory already");
  add_array({first, bytes, MemoryKind::pinned, Origin::registered});
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* memory) {
  const std::scoped_lock lock(device_mutex());
  const Array* const array = array_around(memory);
  if (array == nullptr || array->first != memory || array->origin != Origin::registered)
    return report(cudaErrorInvalidValue, "this memory is not registered");
  remove_array(*array);
  return cudaSuccess;
}

cudaError_t cudaMemset(void* memory, int byte, std::size_t bytes) {
  if (bytes == 0) return cudaSuccess;
  const std::scoped_lock lock(device_mutex());
  if (const cudaError_t status = check_range("cudaMemset", "target", memory, bytes, true)) return status;
  std::memset(memory, byte, bytes);
  tell_of_fill(memory, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind) {
  if (const cudaError_t status = cudaDeviceSynchronize()) return status;
  if (rows == 0 || row_bytes == 0) return cudaSuccess;
  const std::scoped_lock lock(device_mutex());
  if (row_bytes > std::min(to_pitch, from_pitch))
    return report(cudaErrorInvalidValue, "a row is longer than its pitch");
  const auto check = [&](const char* side, const void* first, std::size_t pitch, cudaMemcpyKind on_device) {
    return check_range("cudaMemcpy", side, first, (rows - 1) * pitch + row_bytes,
                       kind == on_device || kind == cudaMemcpyDeviceToDevice);
  };
  if (const cudaError_t status = check("target", to, to_pitch, cudaMemcpyHostToDevice)) return status;
  if (const cudaError_t status = check("source", from, from_pitch, cudaMemcpyDeviceToHost)) return status;
  for (std::size_t row = 0; row < rows; ++row) {
    std::byte* const target = static_cast<std::byte*>(to) + row * to_pitch;
    std::memmove(target, static_cast<const std::byte*>(from) + row * from_pitch, row_bytes);
    tell_of_fill(target, row_bytes);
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

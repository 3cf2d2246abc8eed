#include "arrays.hpp"

#include <cstring>
#include <utility>

#include "errors.hpp"
#include "observer.hpp"
#include "scheduler.hpp"

namespace gpuduel::simulator {

Arrays& arrays() {
  static Arrays& only = *new Arrays;
  return only;
}

Array& add_array(const Array& array) {
  ++arrays_version;
  return arrays().try_emplace(array.low, array).first->second;
}

void remove_array(const Array& array) {
  ++arrays_version;
  if (observer != nullptr) observer->forget_addresses();
  arrays().erase(arrays().find(array.low));
}

Array* array_around(const void* address) {
  const auto* const byte = static_cast<const std::byte*>(address);
  const auto found = arrays().lower_bound(byte);
  return found != arrays().end() && std::less<>()(byte, found->second.high) ? &found->second : nullptr;
}

void add_variable(const volatile void* variable, std::size_t bytes, MemoryKind kind, Spelling spelling) {
  const std::scoped_lock lock(device_mutex());
  const OutsideKernel outside;
  auto* const first = static_cast<std::byte*>(const_cast<void*>(variable));
  if (array_around(first) != nullptr) return;
  const std::size_t gap = kind == MemoryKind::shared ? guard_bytes : 0;
  add_array({.first = first,
             .bytes = bytes,
             .kind = kind,
             .low = first - gap,
             .high = first + bytes + gap,
             .name = spelling.name,
             .spelling = spelling});
}

void add_pointer(const volatile void* pointer, const char* name, std::size_t element_bytes) {
  if (observer != nullptr) observer->name_pointer(const_cast<const void*>(pointer), name, element_bytes);
}

void excuse_unwritten(const void* first, std::size_t bytes) {
  if (observer != nullptr) observer->excuse(first, bytes);
}

void fill_words(std::byte* first, std::size_t bytes, std::uint32_t word) {
  for (std::size_t i = 0; i < bytes / 4; ++i) std::memcpy(first + 4 * i, &word, 4);
  std::memcpy(first + bytes / 4 * 4, &word, bytes % 4);
}

bool GuardZone::mend() const {
  const std::uint32_t expected = word();
  if (std::memcmp(first_, &expected, 4) == 0 && std::memcmp(first_, first_ + 4, guard_bytes - 4) == 0)
    return false;
  lay();
  return true;
}

}  // namespace gpuduel::simulator

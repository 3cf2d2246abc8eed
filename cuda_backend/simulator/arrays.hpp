// Every piece of memory that the simulator knows a kernel may use.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "simulator/variables.hpp"

namespace gpuduel::simulator {

struct Shadow;

enum class Origin { allocated, freed, declared, registered };

struct Array {
  std::byte* first = nullptr;
  /// None once it is freed.
  std::size_t bytes = 0;
  MemoryKind kind = MemoryKind::device;
  Origin origin = Origin::declared;
  /// The array with the unused memory round it, where a stray access harms nothing.
  std::byte* low = first;
  std::byte* high = first + bytes;

  std::string name;
  /// Its `name` is not used.
  Spelling spelling;
  /// The checker's record of its accesses.
  std::shared_ptr<Shadow> shadow;

  bool holds(const void* address, std::size_t count) const {
    const std::size_t offset = offset_of(address);
    return offset <= bytes && count <= bytes - offset;
  }

  std::size_t offset_of(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(first);
  }
};

/// By `low`, from the top down. Never destroyed, because static objects may own device memory.
using Arrays = std::map<const std::byte*, Array, std::greater<>>;
Arrays& arrays();

/// Goes up whenever what the host may touch changes.
inline constinit std::atomic<unsigned> arrays_version = 1;

Array& add_array(const Array& array);
void remove_array(const Array& array);

/// The array that has `address` between its `low` and `high`, or null.
Array* array_around(const void* address);

/// Repeats a word, and cuts the last short.
void fill_words(std::byte* first, std::size_t bytes, std::uint32_t word);

/// The `guard_bytes` beside an array, which show after a launch whether something wrote there.
class GuardZone {
 public:
  explicit GuardZone(std::byte* first) : first_(first) {}

  void lay() const { fill_words(first_, guard_bytes, word()); }

  /// Returns whether it needed mending.
  bool mend() const;

 private:
  /// Each zone has its own signalling NaN, so that neither a copy from another nor arithmetic leaves it as
  /// it was.
  std::uint32_t word() const {
    return 0xffa00000U | (reinterpret_cast<std::uintptr_t>(first_) / 256 & 0x1fffff);
  }

  std::byte* first_;
};

}  // namespace gpuduel::simulator

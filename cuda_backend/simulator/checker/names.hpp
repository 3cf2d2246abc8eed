// How messages name threads, arrays and their elements.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "arrays.hpp"
#include "simulator/vectors.hpp"

namespace gpuduel::simulator {

/// Such as "thread 5 of block (1, 2)", in the running launch.
std::string thread_name(unsigned thread, uint3 block);

/// Host code may have another name for a buffer than the kernels have.
std::string element_for_host(const Array& array, const void* address);

/// An array has the name of its declaration. A buffer has that of the kernel's parameter which points into
/// it.
class ArrayNames {
 public:
  void begin_launch() { pointers_.clear(); }
  void add_pointer(const void* pointer, const char* name, std::size_t element_bytes);

  /// Such as "tile[3][5]" or "byte 12 of a device buffer".
  std::string element(const Array& array, const void* address) const;

  /// Such as "`tile` is a shared array of 256 elements".
  std::string extent(const Array& array, const void* address) const;

  /// The parameter that points to the host memory in which `address` most likely lies, or nothing.
  std::string_view host_pointer_before(const void* address) const;

 private:
  struct Pointer {
    const std::byte* target;
    Spelling spelling;
  };

  Pointer pointer_for(const Array& array, const void* address) const;

  std::vector<Pointer> pointers_;
};

}  // namespace gpuduel::simulator

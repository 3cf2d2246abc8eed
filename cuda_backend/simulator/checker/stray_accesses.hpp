// Accesses that are outside every array, or in the memory of the wrong side.
#pragma once

#include <string>

#include "checker/checker.hpp"

namespace gpuduel::simulator {

struct Stray {
  FaultKind kind;
  /// Such as "reads s[256], but `s` is a shared array of 256 elements".
  std::string problem;
  /// Whether the access can go ahead without harm to the process.
  bool is_harmless;
};

/// For an access beside `array`.
Stray stray_beside(const Array& array, const void* address, bool is_store, const ArrayNames& names);

/// For a kernel's access that is near no array.
Stray stray_in_host_memory(const Touch& touch, const ArrayNames& names);

/// Code, literals and constants, which a GPU would have its own copy of.
bool is_read_only(const void* address);

/// Whether it is among the variables of the program or of a library.
bool is_static(const void* address);

bool is_mapped(const void* address);

}  // namespace gpuduel::simulator

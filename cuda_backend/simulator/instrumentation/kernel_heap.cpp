// Instrumented code calls these in place of malloc and free; see simulator/instrumented.hpp.
#include <cstdlib>

#include "arrays.hpp"
#include "scheduler.hpp"

namespace gpuduel::simulator {

extern "C" void* gpuduel_malloc(std::size_t bytes) {
  void* const memory = std::malloc(bytes);
  if (memory != nullptr && bytes > 0 && is_in_kernel()) {
    const OutsideKernel outside;
    add_array({static_cast<std::byte*>(memory), bytes, MemoryKind::device, Origin::registered});
  }
  return memory;
}

extern "C" void gpuduel_free(void* memory) {
  if (is_in_kernel()) {
    const OutsideKernel outside;
    const Array* const array = array_around(memory);
    if (array != nullptr && array->first == memory && array->origin == Origin::registered)
      remove_array(*array);
  }
  std::free(memory);
}

}  // namespace gpuduel::simulator

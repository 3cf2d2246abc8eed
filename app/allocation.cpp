// The program's operator new. A large block that the checks of a size did not foresee ends in an error that
// names it, where Linux would grant it and kill the program later. A library could not do this to its host.
#include <algorithm>
#include <cstdlib>

#include "core/host_memory.hpp"

void* operator new(std::size_t bytes) {
  if (const auto shortage = gpuduel::host_shortage(static_cast<double>(bytes), "the next step"))
    throw gpuduel::OutOfHostMemory(*shortage);
  void* const block = std::malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }

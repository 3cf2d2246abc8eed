#include "core/blank_array.hpp"

#include <sys/mman.h>

namespace gpuduel {
namespace {

/// The first write to each page stops for the kernel, so pages of 2 MB are filled much sooner than those of 4
/// KB.
std::shared_ptr<std::byte> allocate_in_huge_pages(std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  void* start = ::operator new(bytes);
  std::shared_ptr<std::byte> memory(static_cast<std::byte*>(start),
                                    [](void* used) { ::operator delete(used); });
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);  // Only advice, so a refusal is no error.
  return memory;
}

}  // namespace

BlankArray::BlankArray(ElementType type, Shape shape)
    : memory_(allocate_in_huge_pages(element_count(shape) * size_of(type))),
      array_(type, std::move(shape), memory_) {}

}  // namespace gpuduel

#include "checker/names.hpp"

#include <algorithm>

#include "findings/wording.hpp"

namespace gpuduel::simulator {
namespace {

/// Leaves out the axes that the launch does not use.
std::string position_text(uint3 place, dim3 sides) {
  if (sides.z > 1) return coordinates(place);
  return sides.y > 1 ? text('(', place.x, ", ", place.y, ')') : text(place.x);
}

const char* kind_text(const Array& array) {
  if (array.origin == Origin::declared && array.kind == MemoryKind::device) return "a __device__ array";
  switch (array.kind) {
    case MemoryKind::constant: return "a __constant__ array";
    case MemoryKind::shared:
      return array.first == dynamic_shared_memory() ? "a dynamic shared array" : "a shared array";
    case MemoryKind::managed: return "a managed buffer";
    case MemoryKind::pinned: return "a pinned buffer";
    default: return "a device buffer";
  }
}

std::ptrdiff_t distance_to(const void* address, const std::byte* from) {
  return reinterpret_cast<std::intptr_t>(address) - reinterpret_cast<std::intptr_t>(from);
}

}  // namespace

std::string thread_name(unsigned thread, uint3 block) {
  const uint3 index{thread % blockDim.x, thread / blockDim.x % blockDim.y, thread / blockDim.x / blockDim.y};
  return text("thread ", position_text(index, blockDim), " of block ", position_text(block, gridDim));
}

std::string element_for_host(const Array& array, const void* address) {
  if (array.origin == Origin::declared || array.name.empty()) return ArrayNames().element(array, address);
  const auto index =
      distance_to(address, array.first) / static_cast<std::ptrdiff_t>(array.spelling.element_bytes);
  return text("element ", index, " of the buffer that a kernel calls `", array.name, '`');
}

void ArrayNames::add_pointer(const void* pointer, const char* name, std::size_t element_bytes) {
  const auto is_same = [&](const Pointer& known) { return known.spelling.name == name; };
  if (std::ranges::any_of(pointers_, is_same)) return;
  pointers_.push_back({static_cast<const std::byte*>(pointer), {name, element_bytes}});

  // The name stays, for faults in host code.
  Array* const array = array_around(pointer);
  if (array == nullptr || array->first != pointer ||
      (array->origin == Origin::declared && !array->name.empty()))
    return;
  array->name = name;
  array->spelling = {.element_bytes = element_bytes};
}

ArrayNames::Pointer ArrayNames::pointer_for(const Array& array, const void* address) const {
  Pointer nearest{array.first, array.spelling};
  nearest.spelling.name = array.name.c_str();
  for (const Pointer& pointer : pointers_) {
    if (!array.holds(pointer.target, 1)) continue;
    const bool is_nearer = pointer.target > nearest.target && distance_to(address, pointer.target) >= 0;
    if (is_nearer || *nearest.spelling.name == '\0') nearest = pointer;
  }
  return nearest;
}

std::string ArrayNames::element(const Array& array, const void* address) const {
  const auto [target, spelling] = pointer_for(array, address);
  const std::ptrdiff_t offset = distance_to(address, target);
  if (*spelling.name == '\0') return text("byte ", offset, " of ", kind_text(array));

  const auto element_bytes = static_cast<std::ptrdiff_t>(spelling.element_bytes);
  const std::ptrdiff_t index = (offset - (offset < 0 ? element_bytes - 1 : 0)) / element_bytes;
  const auto row = static_cast<std::ptrdiff_t>(spelling.row_elements);
  if (spelling.is_scalar && index == 0) return text('`', spelling.name, '`');
  if (row > 0) return text(spelling.name, '[', index / row, "][", index % row, ']');
  return text(spelling.name, '[', index, ']');
}

std::string ArrayNames::extent(const Array& array, const void* address) const {
  if (array.origin == Origin::freed) return "it has been freed";
  const auto [target, spelling] = pointer_for(array, address);
  if (*spelling.name == '\0') return text("that has ", counted(array.bytes, "byte"));

  const std::size_t elements = array.bytes / spelling.element_bytes;
  const std::size_t row = spelling.row_elements;
  const std::string whole =
      text(kind_text(array), " of ",
           row > 0 ? text(elements / row, " x ", row, " elements") : counted(elements, "element"));
  if (target == array.first) return text('`', spelling.name, "` is ", whole);
  return text('`', spelling.name, "` starts at element ", array.offset_of(target) / spelling.element_bytes,
              " of ", whole);
}

std::string_view ArrayNames::host_pointer_before(const void* address) const {
  std::string_view name;
  std::ptrdiff_t nearest = std::ptrdiff_t{1} << 32;
  for (const auto& [target, spelling] : pointers_) {
    const std::ptrdiff_t distance = distance_to(address, target);
    if (distance < 0 || distance >= nearest) continue;
    nearest = distance;
    name = array_around(target) == nullptr ? spelling.name : "";
  }
  return name;
}

}  // namespace gpuduel::simulator

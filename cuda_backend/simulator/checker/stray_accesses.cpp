#include "checker/stray_accesses.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>

#include "errors.hpp"

namespace gpuduel::simulator {
namespace {

/// Whether a segment of the program or a library that `is_wanted` holds the address.
bool is_in_segment(const void* address, bool (*is_wanted)(const ElfW(Phdr) &)) {
  auto search = [&](const dl_phdr_info& module) {
    for (const ElfW(Phdr) & segment : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
      const auto offset = reinterpret_cast<ElfW(Addr)>(address) - module.dlpi_addr - segment.p_vaddr;
      if (offset < segment.p_memsz && is_wanted(segment)) return 1;
    }
    return 0;
  };
  const auto visit = [](dl_phdr_info* module, std::size_t, void* data) {
    return (*static_cast<decltype(search)*>(data))(*module);
  };
  return dl_iterate_phdr(visit, &search) != 0;
}

}  // namespace

bool is_read_only(const void* address) {
  return is_in_segment(address, [](const ElfW(Phdr) & segment) {
    return segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0);
  });
}

bool is_static(const void* address) {
  return is_in_segment(address, [](const ElfW(Phdr) & segment) { return segment.p_type == PT_LOAD; });
}

bool is_mapped(const void* address) {
  const auto* const page =
      static_cast<const char*>(address) - reinterpret_cast<std::uintptr_t>(address) % getpagesize();
  return msync(const_cast<char*>(page), 1, MS_ASYNC) == 0;
}

Stray stray_beside(const Array& array, const void* address, bool is_store, const ArrayNames& names) {
  // An access that starts inside is wider than what is left, so name the first byte that is not there.
  const void* const outside = array.holds(address, 1) ? array.first + array.bytes : address;
  return {FaultKind::out_of_bounds,
          text(is_store ? "writes " : "reads ", names.element(array, outside), ", but ",
               names.extent(array, outside), '.'),
          true};
}

Stray stray_in_host_memory(const Touch& touch, const ArrayNames& names) {
  const bool is_store = !is_load(touch.operation);
  const std::string_view pointer = names.host_pointer_before(touch.address);
  const std::string verb = is_store ? "writes" : "reads";
  const bool is_there = is_mapped(touch.address);
  const bool is_harmless = is_there && !is_store && is_static(touch.address);

  // The array that this site used last is most likely the one that it has missed.
  const Array* const last = touch.site->array;
  if (pointer.empty() && last != nullptr && last->first != nullptr &&
      (!is_there || (is_static(last->first) && is_static(touch.address)))) {
    return {FaultKind::out_of_bounds, stray_beside(*last, touch.address, is_store, names).problem,
            is_harmless};
  }
  const std::string through =
      pointer.empty() ? verb : text(verb, " through `", pointer, "`, which points to");
  if (reinterpret_cast<std::uintptr_t>(touch.address) < 1 << 20) {
    return {FaultKind::out_of_bounds,
            text(verb, " through a null pointer", pointer.empty() ? "" : text(", `", pointer, '`'), '.'),
            false};
  }
  if (!is_there) return {FaultKind::out_of_bounds, through + " an address far outside every array.", false};
  if (pointer.empty() && is_static(touch.address)) {
    return {FaultKind::wrong_memory,
            verb +
                " a variable of the host's. A kernel can use only those that are __device__ or __constant__, "
                "and only within their bounds.",
            is_harmless};
  }
  return {FaultKind::wrong_memory,
          through + " the host's memory. A kernel needs memory from cudaMalloc; fill it with cudaMemcpy.",
          is_harmless};
}

}  // namespace gpuduel::simulator

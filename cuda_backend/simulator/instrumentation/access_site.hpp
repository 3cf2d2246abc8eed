// The places in compiled code that call a hook.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <unordered_map>

#include "arrays.hpp"
#include "observer.hpp"

namespace gpuduel::simulator {

/// Numbered after the kinds of fault, with which they share `AccessSite::reported`.
enum class NoteKind { same_value = static_cast<int>(FaultKind::uninitialised) + 1, early_return };

struct AccessSite {
  CodeAddress code = nullptr;
  /// Sites are numbered from 0 as they are met.
  std::uint32_t number = 0;
  /// A bit for each kind of finding that has been recorded here.
  std::uint32_t reported = 0;

  /// The memory that it used last, which it will most likely use again.
  std::uintptr_t first = 0;
  std::size_t bytes = 0;
  /// Null for memory that needs no watching.
  Array* array = nullptr;

  bool covers(const void* address, std::size_t count) const {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) - first;
    return offset < bytes && count <= bytes - offset;
  }

  void remember(const void* start, std::size_t count, Array* holder) {
    first = reinterpret_cast<std::uintptr_t>(start);
    bytes = count;
    array = holder;
  }

  /// True only the first time for each `finding`.
  template <class Enum>
  bool is_first(Enum finding) {
    const std::uint32_t bit = 1U << static_cast<unsigned>(finding);
    const bool is_new = (reported & bit) == 0;
    reported |= bit;
    return is_new;
  }
};

class AccessSites {
 public:
  AccessSites() { recent_.fill(&at_slowly(nullptr)); }

  AccessSite& at(CodeAddress code) {
    AccessSite*& site = recent_[reinterpret_cast<std::uintptr_t>(code) / 4 % recent_.size()];
    if (site->code != code) [[unlikely]]
      site = &at_slowly(code);
    return *site;
  }

  AccessSite& operator[](std::uint32_t number) { return all_[number]; }
  auto begin() { return all_.begin(); }
  auto end() { return all_.end(); }

 private:
  [[gnu::noinline]] AccessSite& at_slowly(CodeAddress code) {
    AccessSite*& site = by_code_[code];
    if (site == nullptr) site = &all_.emplace_back(AccessSite{code, static_cast<std::uint32_t>(all_.size())});
    return *site;
  }

  std::deque<AccessSite> all_;
  std::unordered_map<CodeAddress, AccessSite*> by_code_;
  std::array<AccessSite*, 8192> recent_{};
};

}  // namespace gpuduel::simulator

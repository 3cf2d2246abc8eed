// Finds races, and reads of memory that nothing wrote, among the accesses that lie inside an array.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <span>
#include <string>

#include <gpuduel/workspace.hpp>

#include "checker/names.hpp"
#include "checker/ordering.hpp"
#include "checker/shadow.hpp"
#include "instrumentation/access_site.hpp"
#include "instrumentation/finding_log.hpp"

namespace gpuduel::simulator {

/// A load, store or atomic of the running thread.
struct Touch {
  Operation operation;
  const void* address;
  std::size_t bytes;
  unsigned thread;
  AccessSite* site;
};

inline bool is_load(Operation operation) {
  return operation == Operation::load || operation == Operation::volatile_load ||
         operation == Operation::atomic_load;
}

class Checker {
 public:
  Checker(AccessSites& sites, const ArrayNames& names, FindingLog& log)
      : sites_(sites), names_(names), log_(log) {}

  Ordering& ordering() { return ordering_; }

  void begin_launch(std::string_view kernel);
  /// Call it before memory changes or goes in a way that no hook reports.
  void finish_stores();

  /// `touch` lies inside `array`.
  void check(const Touch& touch, Array& array);

  /// As `check`, for a plain access of whole words. It gives up, and returns false, at any doubt.
  [[gnu::always_inline]] bool try_words(bool is_store, const void* address, std::size_t bytes,
                                        unsigned thread, const AccessSite& site) {
    const Shadow* const shadow = site.array->shadow.get();
    if (shadow == nullptr || shadow->shift == 0) return false;
    if (is_store ? doubtful_.has_value() : std::memcmp(address, &poison_word, 4) == 0) return false;
    const Time horizon = horizon_of(*site.array);
    const auto precede = [&](const AccessPair& pair) __attribute__((always_inline)) {
      return ordering_.precedes(pair.latest, thread, horizon) &&
             ordering_.precedes(pair.older, thread, horizon);
    };
    for (Cell& cell : std::span(&shadow->cells[site.array->offset_of(address) / 4], bytes / 4)) {
      if (!precede(cell.writes) || (is_store && !precede(cell.reads))) return false;
      record(is_store ? cell.writes : cell.reads, {ordering_.now(), thread, 0, site.number}, horizon);
    }
    return true;
  }

  void end_copy(const Array& array, const void* target, std::size_t bytes);

  /// The host has written these bytes. If all are poison, that makes them unwritten again.
  static void fill(Array& array, std::size_t offset, std::size_t bytes);
  static void mark_written(Array& array, std::size_t offset, std::size_t bytes);

  /// Kernels may be running from their launch until the host waits for the device.
  void synchronise() { unfinished_since_ = 0; }
  bool may_be_running() const { return unfinished_since_ != 0; }

  /// The access by a kernel that may be running with which this one by the host would race, or null.
  CodeAddress rival_of_host(const Array& array, const void* address, bool is_store) const;

 private:
  /// A store that races with another store. Its value is known only after the hook, and may be the same.
  struct DoubtfulStore {
    Touch touch;
    const Array* array;
    Access earlier;
    std::size_t offset;
    std::size_t bytes;
    std::array<std::byte, 64> before;
  };

  /// Shared memory is new for each block.
  Time horizon_of(const Array& array) const {
    return array.kind == MemoryKind::shared ? ordering_.block_start() : ordering_.launch_start();
  }

  [[gnu::always_inline]] void record(AccessPair& pair, Access access, Time horizon) const {
    if (ordering_.precedes(pair.older, access.thread, horizon)) pair.older = pair.latest;
    pair.latest = access;
  }

  void check_cells(const Touch& touch, Array& array, Access access);
  void check_rival(const Touch& touch, const Array& array, std::size_t cell, Access earlier, bool was_store);
  void check_written(const Touch& touch, const Array& array);
  void settle_doubtful_store();
  void report_race(const Touch& touch, const Array& array, const void* address, Access earlier,
                   bool was_store);

  AccessSites& sites_;
  const ArrayNames& names_;
  FindingLog& log_;
  Ordering ordering_;
  std::string kernel_;
  Time unfinished_since_ = 0;
  std::optional<DoubtfulStore> doubtful_;
};

}  // namespace gpuduel::simulator

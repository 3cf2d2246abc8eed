#include "checker/checker.hpp"

#include <algorithm>
#include <span>

#include "errors.hpp"

namespace gpuduel::simulator {
namespace {

Shadow& shadow_of(Array& array) {
  if (array.shadow == nullptr) [[unlikely]]
    array.shadow = std::make_shared<Shadow>(array.bytes);
  return *array.shadow;
}

bool is_atomic(Operation operation, const Array& array) {
  switch (operation) {
    case Operation::load:
    case Operation::store:
    case Operation::copy: return false;
    case Operation::volatile_load:
    case Operation::volatile_store: return array.kind != MemoryKind::shared;
    default: return true;
  }
}

/// The last word of an array may be cut short.
bool holds_poison(const Array& array, std::size_t word) {
  if (4 * word + 4 <= array.bytes) return std::memcmp(array.first + 4 * word, &poison_word, 4) == 0;
  return std::memcmp(array.first + 4 * word, &poison_word, array.bytes % 4) == 0;
}

/// The cells that some bytes lie in.
std::span<Cell> cells_of(const Shadow& shadow, std::size_t offset, std::size_t bytes) {
  return {&shadow.cells[offset >> shadow.shift], &shadow.cells[((offset + bytes - 1) >> shadow.shift) + 1]};
}

const char* verb_for(bool is_store, bool is_atomic) {
  if (is_atomic) return is_store ? "atomically writes" : "atomically reads";
  return is_store ? "writes" : "reads";
}

std::string advice_for(const Array& array, bool is_one_block, bool is_one_warp) {
  const char* advice =
      "Blocks run in any order, or at once: make both atomic, or put them in separate launches.";
  if (is_one_block) advice = "Put __syncthreads() between them, or make both atomic.";
  if (is_one_warp) {
    advice =
        "The lanes of a warp need not run in step, and a shuffle or a vote does not order memory: put "
        "__syncwarp() or __syncthreads() between them, or make both atomic.";
  }
  if (array.kind == MemoryKind::shared)
    return text(advice, is_one_warp ? " In shared memory, volatile does not help." : "");
  return text(
      advice,
      " In global memory, atomics, publish, peek and volatile accesses do not race with each other, and a "
      "__threadfence() before such a flag orders what came before it.");
}

}  // namespace

void Checker::begin_launch(std::string_view kernel) {
  kernel_ = kernel;
  if (ordering_.now() > in_flight / 2) {
    for (auto& [low, array] : arrays()) array.shadow.reset();
    ordering_.restart_clock();
    synchronise();
  }
  ordering_.begin_launch();
  if (unfinished_since_ == 0) unfinished_since_ = ordering_.launch_start();
}

void Checker::finish_stores() {
  if (doubtful_) settle_doubtful_store();
}

void Checker::end_copy(const Array& array, const void* target, std::size_t bytes) {
  finish_stores();
  if (array.shadow == nullptr) return;
  for (Cell& cell : cells_of(*array.shadow, array.offset_of(target), bytes)) {
    for (Access* write : {&cell.writes.latest, &cell.writes.older}) {
      if (write->time == in_flight) write->time = ordering_.now();
    }
  }
}

void Checker::check(const Touch& touch, Array& array) {
  Shadow& shadow = shadow_of(array);
  const std::size_t offset = array.offset_of(touch.address);
  if (shadow.shift != 0 && (offset | touch.bytes) % 4 != 0) [[unlikely]]
    shadow.split_into_bytes();
  const bool loads = is_load(touch.operation);
  if (!loads && doubtful_) [[unlikely]]
    settle_doubtful_store();
  if ((loads || touch.operation == Operation::atomic_update) && holds_poison(array, offset / 4)) [[unlikely]]
    check_written(touch, array);

  const bool atomic = is_atomic(touch.operation, array);
  if (atomic && touch.operation != Operation::atomic_store && touch.operation != Operation::volatile_store)
    ordering_.read_flag(touch.thread, touch.address);
  if (atomic && !loads) ordering_.write_flag(touch.thread, touch.address);

  const Time time = touch.operation == Operation::copy ? in_flight : ordering_.now();
  check_cells(touch, array, {time, touch.thread, atomic ? 1U : 0U, touch.site->number});
}

inline void Checker::check_cells(const Touch& touch, Array& array, Access access) {
  const Time horizon = horizon_of(array);
  const bool loads = is_load(touch.operation);
  for (Cell& cell : cells_of(*array.shadow, array.offset_of(touch.address), touch.bytes)) {
    const auto compare_with = [&](Access earlier, bool was_store) __attribute__((always_inline)) {
      if (ordering_.precedes(earlier, touch.thread, horizon) || (earlier.is_atomic && access.is_atomic))
        return;
      check_rival(touch, array, &cell - array.shadow->cells.get(), earlier, was_store);
    };
    if (!loads) {
      compare_with(cell.reads.latest, false);
      compare_with(cell.reads.older, false);
    }
    compare_with(cell.writes.latest, true);
    compare_with(cell.writes.older, true);
    record(loads ? cell.reads : cell.writes, access, horizon);
  }
}

void Checker::check_rival(const Touch& touch, const Array& array, std::size_t cell, Access earlier,
                          bool was_store) {
  if (ordering_.is_fenced(earlier, touch.thread)) return;
  const std::size_t offset = cell << array.shadow->shift;
  // Whoever has read a flag comes after the writes that it saw, and may reset it.
  if (was_store && earlier.is_atomic && ordering_.carries_fence(touch.address)) {
    const Cell& flag = array.shadow->cells[cell];
    for (const Access seen : {flag.writes.latest, flag.reads.latest}) {
      if (seen.is_atomic && seen.time >= earlier.time && ordering_.precedes(seen, touch.thread, 0)) return;
    }
  }
  const bool is_plain_store =
      touch.operation == Operation::store || touch.operation == Operation::volatile_store;
  if (!was_store || !is_plain_store || earlier.is_atomic || earlier.time == in_flight) {
    report_race(touch, array, array.first + offset, earlier, was_store);
    return;
  }
  if (!doubtful_) doubtful_ = {touch, &array, earlier, offset};
  DoubtfulStore& store = *doubtful_;
  // It grows by neighbouring cells only: what lies between two rivals may rightly change.
  const std::size_t cell_bytes = std::size_t{1} << array.shadow->shift;
  if (offset != store.offset + store.bytes || store.bytes + cell_bytes > store.before.size()) return;
  std::memcpy(&store.before[store.bytes], array.first + offset, cell_bytes);
  store.bytes += cell_bytes;
}

/// Memory changes only after a hook for a store, so by the next one the doubtful store is done and
/// undisturbed.
void Checker::settle_doubtful_store() {
  const DoubtfulStore store = *std::exchange(doubtful_, {});
  const std::byte* const address = store.array->first + store.offset;
  if (std::memcmp(address, store.before.data(), store.bytes) != 0) {
    report_race(store.touch, *store.array, address, store.earlier, true);
  } else if (store.touch.site->is_first(NoteKind::same_value)) {
    log_.add({.stack = {store.touch.site->code},
              .message = text("kernel ", kernel_, ": ", thread_name(store.touch.thread, blockIdx), " writes ",
                              names_.element(*store.array, address), ", and ",
                              thread_name(store.earlier.thread, ordering_.block_at(store.earlier.time)),
                              " writes the same value at "),
              .other = sites_[store.earlier.site].code,
              .ending = ". Nothing orders them, which is harmless as long as the values are equal."});
  }
}

/// Memory that no longer holds poison was written, even if by code with no hooks, such as fread.
void Checker::check_written(const Touch& touch, const Array& array) {
  const bool is_shared = array.kind == MemoryKind::shared;
  if (!is_shared && array.origin != Origin::allocated) return;
  const std::size_t offset = array.offset_of(touch.address);
  for (std::size_t word = offset / 4; 4 * word < offset + touch.bytes; ++word) {
    if (!holds_poison(array, word) || array.shadow->is_filled[word]) return;
  }
  for (const Cell& cell : cells_of(*array.shadow, offset, touch.bytes)) {
    if (cell.writes.latest.time >= (is_shared ? ordering_.block_start() : 1)) return;
  }
  if (!touch.site->is_first(FaultKind::uninitialised)) return;
  log_.add({FaultKind::uninitialised, call_stack(touch.site->code),
            text("kernel ", kernel_, ": ", thread_name(touch.thread, blockIdx), " reads ",
                 names_.element(array, touch.address), ", which nothing has written. ",
                 is_shared ? "Shared memory" : "New device memory", " does not start as zeros.")});
}

/// A race between a load and a store is put on the load's line, whichever ran first.
void Checker::report_race(const Touch& touch, const Array& array, const void* address, Access earlier,
                          bool was_store) {
  struct Party {
    AccessSite* site;
    unsigned thread;
    Time time;
    const char* verb;
  };
  Party here{touch.site, touch.thread, ordering_.now(),
             verb_for(!is_load(touch.operation), is_atomic(touch.operation, array))};
  Party there{&sites_[earlier.site], earlier.thread, earlier.time, verb_for(was_store, earlier.is_atomic)};
  if (!was_store) std::swap(here, there);
  if (!here.site->is_first(FaultKind::race)) return;

  const auto name = [&](const Party& party) {
    return thread_name(party.thread, ordering_.block_at(party.time));
  };
  const bool is_one_block = earlier.time >= ordering_.block_start();
  const bool is_one_warp = is_one_block && here.thread / warpSize == there.thread / warpSize;
  std::string advice = advice_for(array, is_one_block, is_one_warp);
  const bool meets_atomic = earlier.is_atomic || is_atomic(touch.operation, array);
  if (meets_atomic && (!was_store || is_load(touch.operation))) {
    advice += text(" If the plain read only starts a compare-and-swap loop, make it ",
                   array.kind == MemoryKind::shared ? "an atomic, or start from any guess."
                                                    : "through a volatile pointer.");
  }
  if (earlier.time == in_flight)
    advice = "The copy is asynchronous: its thread must call __pipeline_wait_prior first.";
  log_.add({FaultKind::race, call_stack(here.site->code),
            text("kernel ", kernel_, ": ", name(here), ' ', here.verb, ' ', names_.element(array, address),
                 " on this line, and ", name(there), ' ', there.verb, " it at "),
            there.site->code, ". Nothing orders them. " + advice});
}

void Checker::fill(Array& array, std::size_t offset, std::size_t bytes) {
  if (bytes == 0) return;
  bool is_poison = offset == 0 && bytes == array.bytes;
  for (std::size_t word = 0; is_poison && 4 * word < bytes; ++word) is_poison = holds_poison(array, word);
  if (is_poison) {
    array.shadow.reset();
  } else {
    mark_written(array, offset, bytes);
  }
}

void Checker::mark_written(Array& array, std::size_t offset, std::size_t bytes) {
  const auto flags = shadow_of(array).is_filled.begin();
  std::fill(flags + offset / 4, flags + (offset + bytes + 3) / 4, true);
}

CodeAddress Checker::rival_of_host(const Array& array, const void* address, bool is_store) const {
  if (array.shadow == nullptr) return nullptr;
  const Cell& cell = cells_of(*array.shadow, array.offset_of(address), 1).front();
  if (cell.writes.latest.time >= unfinished_since_) return sites_[cell.writes.latest.site].code;
  if (is_store && cell.reads.latest.time >= unfinished_since_) return sites_[cell.reads.latest.site].code;
  return nullptr;
}

}  // namespace gpuduel::simulator

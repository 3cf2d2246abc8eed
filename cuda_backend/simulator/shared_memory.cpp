// Blocks run one at a time, so one copy of shared memory serves them all, poisoned afresh for each.
#include "shared_memory.hpp"

#include <algorithm>
#include <iterator>
#include <vector>

#include <gpuduel/workspace.hpp>

#include "arrays.hpp"
#include "observer.hpp"
#include "scheduler.hpp"

namespace gpuduel::simulator {

alignas(1024) std::byte dynamic_shared_storage[cudaDeviceProp{}.sharedMemPerBlockOptin + 2 * guard_bytes];

namespace {

struct SharedVariable {
  std::byte* first;
  std::size_t bytes;
};

constinit std::vector<SharedVariable> declared_in_block;
/// Instrumented variables outside any function, whose declarations no block comes to.
constinit std::vector<SharedVariable> declared_for_all;
std::size_t static_bytes = 0;
std::size_t most_static_bytes = 0;

Array& dynamic_array() {
  static Array& array = add_array({.first = dynamic_shared_storage + guard_bytes,
                                   .kind = MemoryKind::shared,
                                   .low = std::begin(dynamic_shared_storage),
                                   .high = std::end(dynamic_shared_storage)});
  return array;
}

GuardZone dynamic_guard_zone() { return GuardZone(dynamic_array().first + dynamic_array().bytes); }

bool is_declared_in_block(const volatile void* variable) {
  return std::ranges::any_of(declared_in_block,
                             [&](const SharedVariable& declared) { return declared.first == variable; });
}

}  // namespace

void* dynamic_shared_memory() { return dynamic_shared_storage + guard_bytes; }

void add_and_poison_shared(const volatile void* variable, std::size_t bytes, Spelling spelling) {
  if (is_declared_in_block(variable)) return;
  add_variable(variable, bytes, MemoryKind::shared, spelling);
  poison_shared(variable, bytes);
}

void poison_shared(const volatile void* variable, std::size_t bytes) {
  if (is_declared_in_block(variable)) return;
  const SharedVariable declared{static_cast<std::byte*>(const_cast<void*>(variable)), bytes};
  fill_words(declared.first, bytes, poison_word);
  if (!is_in_kernel()) {
    if (array_around(declared.first) != nullptr) declared_for_all.push_back(declared);
    return;
  }
  declared_in_block.push_back(declared);
  static_bytes += bytes;
  most_static_bytes = std::max(most_static_bytes, static_bytes);
  if (static_bytes > cudaDeviceProp{}.sharedMemPerBlock)
    fail("its __shared__ variables take more than 48 KB");
}

void prepare_shared_memory(std::size_t dynamic_bytes) {
  most_static_bytes = 0;
  Array& dynamic = dynamic_array();
  if (observer != nullptr && dynamic.bytes != dynamic_bytes) observer->forget_addresses();
  dynamic.bytes = dynamic_bytes;
  dynamic.shadow.reset();
  dynamic.name.clear();
  dynamic.spelling = {};
  dynamic_guard_zone().lay();
}

void renew_shared_memory() {
  fill_words(dynamic_array().first, dynamic_array().bytes, poison_word);
  if (observer != nullptr) {
    for (const auto [first, bytes] : declared_for_all) fill_words(first, bytes, poison_word);
  }
  declared_in_block.clear();
  static_bytes = 0;
}

std::size_t shared_bytes_used() { return most_static_bytes + dynamic_array().bytes; }

bool mend_shared_guard_zone() { return dynamic_guard_zone().mend(); }

}  // namespace gpuduel::simulator

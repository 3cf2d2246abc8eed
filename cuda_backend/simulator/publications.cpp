#include "publications.hpp"

#include <array>
#include <unordered_map>

#include "observer.hpp"
#include "simulator/engine.hpp"

namespace gpuduel::simulator {
namespace {

/// What the latest block to publish in a slot did to it.
struct History {
  std::uint64_t block = 0;
  std::uint64_t before = 0;
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

std::unordered_map<const void*, History> histories;
std::uint64_t running_block = 0;

// How many of the latest blocks seem to have published nothing, and how many not everything.
std::uint64_t silent_blocks = 0;
std::uint64_t unfinished_blocks = 0;

std::uint64_t load(const void* slot, std::size_t bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, slot, bytes);
  return word;
}

}  // namespace

void forget_publications() {
  if (!histories.empty()) histories = {};
}

void lag_earlier_blocks(std::uint64_t random) {
  // The longest is more than a warp looks at in one step.
  constexpr std::array<std::uint64_t, 8> lags{0, 1, 1, 2, 2, 3, 7, 70};
  ++running_block;
  unfinished_blocks = lags[random % lags.size()];
  silent_blocks = unfinished_blocks == 0 ? 0 : random / lags.size() % 3;
}

void advance_earlier_blocks() {
  if (silent_blocks > 0) {
    --silent_blocks;
  } else {
    unfinished_blocks /= 2;
  }
}

void fence(FenceScope scope) {
  if (observer != nullptr) observer->fence(scope);
}

std::uint64_t begin_atomic(const void* slot, std::size_t bytes, bool needs_old_value) {
  const Operation operation = needs_old_value ? Operation::atomic_update : Operation::atomic_exchange;
  if (observer != nullptr) observer->access(operation, slot, bytes, __builtin_return_address(0));
  return load(slot, bytes);
}

void end_atomic(void* slot, std::uint64_t word, std::size_t bytes) { std::memcpy(slot, &word, bytes); }

void publish_word(void* slot, std::uint64_t word, std::size_t bytes) {
  require_aligned(slot, bytes);
  if (observer != nullptr)
    observer->access(Operation::atomic_store, slot, bytes, __builtin_return_address(0));
  History& history = histories[slot];
  if (history.block != running_block)
    history = {.block = running_block, .before = load(slot, bytes), .first = word};
  history.last = word;
  std::memcpy(slot, &word, bytes);
}

std::uint64_t peek_word(const void* slot, std::size_t bytes) {
  require_aligned(slot, bytes);
  if (observer != nullptr) observer->access(Operation::atomic_load, slot, bytes, __builtin_return_address(0));
  const std::uint64_t word = load(slot, bytes);
  const auto found = histories.find(slot);
  if (found == histories.end()) return word;
  const History& history = found->second;
  const std::uint64_t age = running_block - history.block;
  if (age == 0 || history.last != word) return word;
  if (age <= silent_blocks) return history.before;
  return age <= unfinished_blocks ? history.first : word;
}

}  // namespace gpuduel::simulator

// libFuzzer's way in. Usage: gpuduel_fuzz --reader=NAME [libFuzzer's options]
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

#include <fmt/format.h>

#include "fuzz/readers.hpp"

namespace {

const gpuduel::testing::FuzzedReader* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer declares these.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  std::string names;
  for (const auto& reader : gpuduel::testing::fuzzed_readers()) {
    const std::string option = fmt::format("--reader={}", reader.name);
    if (std::ranges::count(std::span(*argv, *argc), option) > 0) chosen = &reader;
    names += ' ' + option;
  }
  if (chosen != nullptr) return 0;
  fmt::print(stderr, "gpuduel_fuzz needs one of{}\n", names);
  std::exit(2);
}

/// Now and then starts afresh from a seed, so that no folder of them is needed.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned random) {
  constexpr unsigned rarity = 64;
  const std::string& seed = chosen->seeds[random / rarity % chosen->seeds.size()];
  if (random % rarity != 0 || seed.size() > room) return LLVMFuzzerMutate(data, size, room);
  std::ranges::copy(seed, data);
  return seed.size();
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->check({reinterpret_cast<const char*>(data), size});
  return 0;
}
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)

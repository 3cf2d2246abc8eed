// What must hold of each reader on any bytes. libFuzzer and the seeded tests both try it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuduel::testing {

struct FuzzedReader {
  std::string_view name;
  /// Inputs that the reader accepts, to start from.
  std::vector<std::string> seeds;
  /// Returns whether the input was accepted, and throws if a property does not hold. The first byte
  /// chooses the options.
  bool (*check)(std::string_view input);
};

const std::vector<FuzzedReader>& fuzzed_readers();

}  // namespace gpuduel::testing

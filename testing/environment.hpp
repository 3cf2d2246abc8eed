// What the GPUDUEL_* variables and the machine's devices allow a test to do.
#pragma once

#include <string>

#include <gpuduel/conformance.hpp>

namespace gpuduel::testing {

/// Not a std::exception, so that no handler in the code under test takes it.
struct Skipped {
  std::string reason;
};

/// Makes registry() and backend() work for as long as it lives.
class Environment {
 public:
  explicit Environment(const Registry& registry);
  ~Environment();
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
};

/// From GPUDUEL_TEST_SIZES.
Sizes chosen_sizes();

}  // namespace gpuduel::testing

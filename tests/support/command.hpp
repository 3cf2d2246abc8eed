// Runs the program's commands in this process.
#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include <gpuduel/commands.hpp>
#include <gpuduel/testing.hpp>

#include "core/words.hpp"

namespace gpuduel::testing {

struct Outcome {
  int code;
  std::string out;
  std::string err;
};

inline Outcome command_of(const std::vector<std::string>& words, const Registry& known = registry()) {
  std::ostringstream out;
  std::ostringstream err;
  const int code = run_command_line(known, words, out, err);
  return {code, out.str(), err.str()};
}

/// The words are split at every space.
inline Outcome command(const std::string& words, const Registry& known = registry()) {
  return command_of(words.empty() ? std::vector<std::string>() : split(words, ' '), known);
}

/// Bad usage or input gets one line that names the cause, and no result.
inline void check_refusal(const std::string& words, const std::string& cause) {
  INFO(words);
  const Outcome outcome = command(words);
  CHECK(outcome.code == 2);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, contains(cause));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
}

}  // namespace gpuduel::testing

// Runs `compare`, and reads back the result file that it saved.
#pragma once

#include <gpuduel/results.hpp>

#include "support/command.hpp"
#include "support/temporary_folder.hpp"

namespace gpuduel::testing {

struct Saved {
  Outcome outcome;
  Results results;
};

inline Saved compare(const std::string& words, const Registry& registry = testing::registry()) {
  const TemporaryFolder folder;
  Outcome outcome = command("compare " + words + " --save " + folder.path("r.json"), registry);
  INFO(outcome.err);
  return {outcome, read_results(folder.path("r.json"))};
}

}  // namespace gpuduel::testing

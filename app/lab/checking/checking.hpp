// `lab check` and `lab hint`: the commands that work on a student's own folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpuduel/registry.hpp>

#include "terminal/console.hpp"

namespace gpuduel::lab {

struct CheckRequest {
  std::string folder;
  std::vector<std::string> backends;
  std::string test;
  std::string size;
  /// Unset: a new one for every check.
  std::optional<std::uint64_t> seed;
  bool watch = false;
  bool json = false;
};

// Each returns the exit code.
int check(const Registry& registry, const CheckRequest& request, app::Console& console);
int hint(const Registry& registry, const CheckRequest& request, app::Console& console);

/// As a shell must be given it.
std::string shell_word(const std::string& word);

}  // namespace gpuduel::lab

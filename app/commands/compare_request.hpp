#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/input_request.hpp"

namespace gpuduel::app {

enum class Preset { quick, full, headline };

struct CompareRequest {
  /// With no algorithm, all of them. Its options and its pattern may be lists.
  InputRequest input;
  std::optional<std::string> sizes;
  OpenOptions open;
  std::vector<std::string> on;
  Preset preset = Preset::quick;
  std::optional<double> budget_ms;
  std::vector<std::string> required;
  std::string save;
  std::string html;
  /// The whole command, with the program's name first.
  std::vector<std::string> command;
};

}  // namespace gpuduel::app

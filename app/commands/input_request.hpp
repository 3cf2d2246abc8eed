// The words that choose an algorithm, its input and a device, which several commands share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpuduel/contract.hpp>
#include <gpuduel/device.hpp>

#include "commands/invocation.hpp"

namespace gpuduel::app {

/// An input: files, or else a recipe. What is unset comes from a preset or a default.
struct InputRequest {
  std::string algorithm;
  Settings options;
  std::optional<ElementType> type;

  std::vector<std::string> files;
  /// The files of optional inputs, by name.
  Settings named_files;
  std::vector<std::string> columns;
  bool skip_missing = false;

  std::optional<std::string> size;
  std::optional<std::string> pattern;
  std::optional<std::uint64_t> seed;
};

/// Declares ALGORITHM, FILE, the generator's options and those of the algorithm that the invocation names.
void declare_input(const Syntax& command, const Invocation& invocation, InputRequest& input, Need algorithm);

void declare_device(const Syntax& command, OpenOptions& open);

}  // namespace gpuduel::app

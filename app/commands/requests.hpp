// What the command line asks for, and the commands that answer it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpuduel/contract.hpp>
#include <gpuduel/device.hpp>
#include <gpuduel/registry.hpp>

#include "commands/console.hpp"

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

struct RunRequest {
  InputRequest input;
  OpenOptions open;
  std::string on;
  /// Each is FILE or OUTPUT=FILE.
  std::vector<std::string> outputs;
  bool json = false;
};

enum class Preset { quick, full, headline };

struct CompareRequest {
  /// With no algorithm, all of them.
  InputRequest input;
  OpenOptions open;
  std::vector<std::string> on;
  Preset preset = Preset::quick;
  std::vector<std::string> required;
  std::string save;
  /// The whole command, with the program's name first.
  std::vector<std::string> command;
};

int devices_command(const Registry& registry, const OpenOptions& open, bool json, Console& console);
int list_command(const Registry& registry, bool json, Console& console);
int run_command(const Registry& registry, const RunRequest& request, Console& console);
int compare_command(const Registry& registry, const CompareRequest& request, Console& console);

}  // namespace gpuduel::app

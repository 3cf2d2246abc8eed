// The options of `gpuduel duel`. The program declares them for its help, and the worker to carry them out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpuduel/device.hpp>

#include "commands/syntax.hpp"
#include "duel/tolerance.hpp"

namespace gpuduel::app::duel {

struct Request {
  /// The shader, or the TOML file.
  std::string file;
  /// FILE.cu or FILE.cu:NAME.
  std::string kernel;
  std::vector<std::string> fields;
  std::vector<std::string> values;
  std::string size;
  std::string feedback;
  std::optional<Index> steps;
  std::string dialect;
  Tolerance tolerance;
  bool resync = false;
  bool init = false;

  /// The kernel's backend. Empty: the GPU if it can be had.
  std::string on;
  OpenOptions open;
  bool same_gpu = false;
  std::optional<double> budget_ms;
  std::optional<double> timeout_seconds;

  std::vector<std::string> outputs;
  bool json = false;
  std::string save;
  std::string html;
  std::string picture;
};

/// Adds the command `duel`, which fills in `request`.
void declare_request(const Syntax& program, Request& request, Action action);

bool is_toml(const std::string& path);

}  // namespace gpuduel::app::duel

// The commands. Each declares its own syntax, with an action that owns what the syntax fills in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpuduel/registry.hpp>

#include "commands/syntax.hpp"

namespace gpuduel::app {

struct Invocation {
  const Registry& registry;
  /// The program's name, and the words after it.
  std::vector<std::string> words;
  /// For `sim`: the words after `--`, which are for the user's program.
  std::vector<std::string> passed_on;
};

void declare_devices(const Syntax& program, const Invocation& invocation);
void declare_list(const Syntax& program, const Invocation& invocation);

void declare_run(const Syntax& program, const Invocation& invocation);
void declare_view(const Syntax& program, const Invocation& invocation);
void declare_trace(const Syntax& program, const Invocation& invocation);

void declare_compare(const Syntax& program, const Invocation& invocation);
void declare_report(const Syntax& program);
void declare_diff(const Syntax& program);

void declare_sim(const Syntax& program, const Invocation& invocation);
void declare_profile(const Syntax& program, const Invocation& invocation);

void declare_duel(const Syntax& program, const Invocation& invocation);
/// Carries out `trace FILE.toml`, and gives its exit code. Nothing for any other command.
std::optional<int> trace_duel(const Invocation& invocation, Console& console);

void declare_lab(const Syntax& program, const Invocation& invocation);

}  // namespace gpuduel::app

// The commands. Each declares its own syntax, with an action that owns what the syntax fills in.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/registry.hpp>

#include "commands/syntax.hpp"

namespace gpuduel::app {

struct Invocation {
  const Registry& registry;
  /// The program's name, and the words after it.
  std::vector<std::string> words;
};

void declare_devices(const Syntax& program, const Invocation& invocation);
void declare_list(const Syntax& program, const Invocation& invocation);

void declare_run(const Syntax& program, const Invocation& invocation);
void declare_view(const Syntax& program, const Invocation& invocation);
void declare_trace(const Syntax& program, const Invocation& invocation);

void declare_compare(const Syntax& program, const Invocation& invocation);
void declare_report(const Syntax& program);
void declare_diff(const Syntax& program);

void declare_lab(const Syntax& program, const Invocation& invocation);

}  // namespace gpuduel::app

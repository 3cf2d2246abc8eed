// The list of commands.
#include <gpuduel/commands.hpp>

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include <fmt/format.h>

#include <gpuduel/results.hpp>

#include "commands/exit_codes.hpp"
#include "commands/invocation.hpp"

namespace gpuduel {
namespace app {
namespace {

void declare_commands(const Syntax& program, const Invocation& invocation) {
  declare_devices(program, invocation);
  declare_list(program, invocation);
  declare_run(program, invocation);
  declare_compare(program, invocation);
  declare_duel(program, invocation);
  declare_report(program);
  declare_diff(program);
  declare_view(program, invocation);
  declare_lab(program, invocation);
  declare_trace(program, invocation);
  declare_sim(program, invocation);
  declare_profile(program, invocation);
}

int carry_out(const Registry& registry, const std::string& program, std::vector<std::string> arguments,
              Console& console) {
  Invocation invocation{registry, arguments};
  invocation.words.insert(invocation.words.begin(), program);
  if (const auto mark = std::ranges::find(arguments, "--");
      mark != arguments.end() && arguments[0] == "sim") {
    invocation.passed_on.assign(mark + 1, arguments.end());
    arguments.erase(mark, arguments.end());
  }
  if (const std::optional<int> code = trace_duel(invocation, console)) return *code;
  const ProgramText text{
      .name = program,
      .summary =
          "Runs algorithms as fragment shaders and as CUDA kernels, checks that the outputs are equal, and "
          "times them.",
      .version = fmt::format("gpuduel {}", version()),
      .footer =
          "Start with `gpuduel compare`. Exit codes: 0 fine, 1 outputs differ or diff found a slowdown,\n"
          "2 bad usage or input, 3 a device is missing or failed."};
  return parse_and_run(
      text, arguments, [&](const Syntax& syntax) { declare_commands(syntax, invocation); }, console);
}

int run_program(const Registry& registry, const std::string& program,
                const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err) {
  Console console(out, err, &err == &std::cerr && isatty(STDERR_FILENO) != 0);
  return exit_code_after(console, [&] {
    const int code = carry_out(registry, program, arguments, console);
    if (!out) throw InputError("standard output could not be written");
    return code;
  });
}

}  // namespace
}  // namespace app

int run_command_line(const Registry& registry, const std::vector<std::string>& arguments, std::ostream& out,
                     std::ostream& err) {
  return app::run_program(registry, registry.program(), arguments, out, err);
}

int run_command_line(const Registry& registry, int argc, const char* const* argv) {
  const std::string program = argc > 0 ? std::filesystem::path(argv[0]).filename() : "gpuduel";
  return app::run_program(registry, program, {argv + std::min(argc, 1), argv + argc}, std::cout, std::cerr);
}

}  // namespace gpuduel

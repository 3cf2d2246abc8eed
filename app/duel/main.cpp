// The process in which `gpuduel duel` and `gpuduel trace FILE.toml` run the user's shaders and kernels.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include <gpuduel/commands.hpp>

#include "commands/exit_codes.hpp"
#include "cuda_backend/simulator/include/simulator/findings.hpp"
#include "duel/activity.hpp"
#include "duel/duel_registry.hpp"
#include "duel/run_duel.hpp"
#include "duel/starter_files.hpp"
#include "duel/worker_files.hpp"

namespace gpuduel::app::duel {
namespace {

using CommandWords = std::vector<std::string>;

/// The simulator needs about a second for every 50,000 threads of a long kernel.
double usual_timeout_seconds(const Duel& duel) {
  Index texels = 0;
  for (const Field& field : duel.fields) texels = std::max(texels, field.size.texels());
  const Index further_seconds = texels / 50'000;
  return static_cast<double>(20 + further_seconds);
}

Duel load_and_limit(const Request& request, Console& console) {
  Duel duel = load(describe(request), [&](const std::string& note) { console.note(note); });
  limit_activity(request.timeout_seconds.value_or(usual_timeout_seconds(duel)));
  return duel;
}

int duel_command(const Request& request, const CommandWords& words, Console& console) {
  if (!request.init) return run_duel(load_and_limit(request, console), request, words, console);
  if (is_toml(request.file) || !request.kernel.empty())
    throw InputError("--init takes only a shader, and writes the rest");
  write_starter_files(describe(request), console);
  return fine;
}

int carry_out(const CommandWords& words, std::ostream& out, std::ostream& err) {
  Console console(out, err, false);
  CommandWords arguments(words.begin() + 1, words.end());
  return exit_code_after(console, [&] {
    if (arguments.front() == "trace") {
      const Duel duel = load_and_limit({.file = arguments[1]}, console);
      DuelRegistry sides(duel, false);
      arguments[1] = duel.name;
      return run_command_line(sides.registry("cuda-sim"), arguments, out, err);
    }
    Request request;
    const auto declare = [&](const Syntax& program) {
      declare_request(program, request, [&](Console&) { return duel_command(request, words, console); });
    };
    return parse_and_run({.name = words.front()}, arguments, declare, console);
  });
}

}  // namespace
}  // namespace gpuduel::app::duel

int main(int argc, char** argv) {
  using namespace gpuduel::app::duel;
  if (argc < 5) {
    std::fputs("this program is started by `gpuduel duel`\n", stderr);
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // So that what a kernel printed before a crash is not lost.
  const std::filesystem::path folder = argv[1];
  keep_activity_in(folder / activity_file);
  gpuduel::simulator::keep_report(folder / findings_file);
  std::ofstream out(folder / results_file);
  std::ofstream err(folder / notes_file);
  const int code = carry_out({argv + 2, argv + argc}, out, err);
  std::ofstream(folder / exit_code_file) << code;
  // Nothing is left to do that the destructors of the user's code, or of a driver, could still spoil.
  std::fflush(nullptr);
  _exit(0);
}

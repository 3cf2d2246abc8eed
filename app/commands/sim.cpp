// `gpuduel sim`: an ordinary CUDA program, built for the simulator and run.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "commands/invocation.hpp"
#include "formats/output_file.hpp"
#include "user_code/compiler.hpp"
#include "user_code/findings.hpp"
#include "user_code/runner/request.hpp"

namespace gpuduel::app {
namespace {

struct SimRequest {
  user_code::Build build;
  bool no_check = false;
  bool profile = false;
  std::optional<std::string> report;
  std::vector<std::string> arguments;
};

void require_usable_files(const SimRequest& request) {
  namespace fs = std::filesystem;
  constexpr std::array endings{".cu", ".cpp", ".cc", ".cxx"};
  for (const std::string& source : request.build.sources) {
    if (std::ranges::count(endings, fs::path(source).extension()) == 0) {
      throw InputError(fmt::format(
          "{} is not a .cu, .cpp, .cc or .cxx file; the program's own arguments go after --", source));
    }
    if (fs::is_directory(source)) throw InputError(source + " is a folder");
    user_code::read_file(source);
    if (std::error_code absent; request.report && fs::equivalent(*request.report, source, absent))
      throw InputError("--report would replace " + source);
  }
  if (request.report && !request.report->ends_with(".json"))
    throw InputError("--report: the file's name must end in .json");
  if (request.report) require_writable(*request.report);
}

user_code::Library build_program(const SimRequest& request) {
  using enum user_code::Toolchain;
  user_code::Build build = request.build;
  build.toolchain = request.no_check ? simulator : checking_simulator;
  if (request.profile) build.toolchain = counting_simulator;
  build.cache = user_code::user_cache() / "sim";
  return user_code::compile(build);
}

/// Standard output belongs to the user's program.
void show_findings(const simulator::Findings& findings, const SimRequest& request, Console& console) {
  if (request.profile) console.print_error(simulator::describe_counts(findings.launches));
  console.print_error(simulator::describe_faults(findings));
  if (const std::size_t count = findings.faults.size(); count > 0)
    console.note(fmt::format("found {} fault{}", count, count == 1 ? "" : "s"));
}

int sim_command(const SimRequest& request, Console& console) {
  require_usable_files(request);
  const user_code::Library library = build_program(request);
  console.print_error(library.messages);
  if (!library.is_built()) return bad_input;
  if (library.uses_thrust && !request.no_check)
    console.note("Thrust runs on the host here, so host and device memory are not told apart");

  const user_code::ScratchFolder scratch;
  const user_code::RunnerRequest run{.library = library.path,
                                     .checks = !request.no_check,
                                     .counts = request.profile,
                                     .uses_thrust = library.uses_thrust,
                                     .report = scratch.path() / "report.json",
                                     .problem = scratch.path() / "problem"};
  user_code::write_message(scratch.path() / "request", run);
  std::vector<std::string> words{user_code::installed(user_code::runner_program), scratch.path() / "request",
                                 std::filesystem::path(request.build.sources.front()).replace_extension()};
  words.insert(words.end(), request.arguments.begin(), request.arguments.end());
  const user_code::Ending ending = user_code::run_in_foreground({words});
  if (const auto problem = user_code::read_message<std::string>(run.problem)) throw InputError(*problem);

  const simulator::Findings findings = user_code::read_report(run.report);
  show_findings(findings, request, console);
  if (!ending.is_success) console.note("the program " + ending.how);
  if (request.report) write_file(*request.report, simulator::to_json(findings));
  return findings.faults.empty() && ending.is_success ? fine : outputs_differ;
}

}  // namespace

void declare_sim(const Syntax& program, const Invocation& invocation) {
  const auto request = std::make_shared<SimRequest>();
  request->arguments = invocation.passed_on;
  const Syntax command =
      program.command("sim", "Run a CUDA program on the simulator, and find its faults",
                      [request](Console& console) { return sim_command(*request, console); });
  command.words("files", "The program's .cu and .cpp files", request->build.sources, Need::required);
  command.list({"-I", "DIR", "Look for headers here too"}, request->build.include_folders);
  command.list({"-D", "NAME[=VALUE]", "Define a macro"}, request->build.macros);
  command.flag("--no-check", "Do not look for races and bad accesses, which is faster", request->no_check);
  command.flag("--profile", "Count each kernel's memory traffic and active lanes", request->profile);
  command.text({"--report", "FILE.json", "Save the faults, and with --profile the counts"},
               [request](const std::string& path) { request->report = path; });
  command.footer(
      "Words after -- go to the program. Exit codes: 0 clean, 1 a fault or the program failed,\n"
      "2 it does not compile.");
}

}  // namespace gpuduel::app

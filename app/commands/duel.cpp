// `duel`, and `trace` of a TOML file. Both run the user's code, so they are carried out by a child process.
#include <cstring>
#include <limits>
#include <memory>

#include <fmt/format.h>

#include "commands/input_request.hpp"
#include "core/words.hpp"
#include "duel/request.hpp"
#include "duel/worker_files.hpp"
#include "user_code/child.hpp"
#include "user_code/findings.hpp"

namespace gpuduel::app {
namespace duel {
namespace {

namespace fs = std::filesystem;

template <class T>
auto number_from(T least, std::optional<T>& number) {
  return [least, &number](const std::string& text) {
    from_text(text, number);
    if (!(*number >= least)) throw InputError(fmt::format("it must be {} or more", least));
  };
}

std::string contents_of(const fs::path& file) { return fs::exists(file) ? user_code::read_file(file) : ""; }

std::string accident_text(const user_code::Ending& ending, const fs::path& folder) {
  Activity activity{};
  if (const std::string bytes = contents_of(folder / activity_file); bytes.size() == sizeof activity)
    std::memcpy(&activity, bytes.data(), sizeof activity);
  activity.code.back() = '\0';
  if (activity.code.front() == '\0') return "the process that runs your code " + ending.how;
  if (activity.waited_seconds > 0) {
    return fmt::format("{} did not finish step {} within {:.3g} s; if it is only slow, raise --timeout",
                       activity.code.data(), activity.step, activity.waited_seconds);
  }
  return fmt::format("{} {} in step {}", activity.code.data(), ending.how, activity.step);
}

int run_worker(const std::vector<std::string>& words, bool prints_json, Console& console) {
  const user_code::ScratchFolder scratch;
  const fs::path& folder = scratch.path();
  // Otherwise llvmpipe filters rgba8 textures with 8-bit arithmetic, which no GPU does.
  user_code::Command command{.words = {user_code::installed(worker_program), folder},
                             .variables = {"GALLIVM_PERF=no_aos_sampling"}};
  command.words.insert(command.words.end(), words.begin(), words.end());
  console.progress(0.5, "compiling and running");
  // The worker times each pass itself, and its arrays are as large as the user asks.
  constexpr int no_limit = std::numeric_limits<int>::max() / 2;
  const user_code::Ending ending =
      user_code::run_child(command, {.seconds = no_limit, .megabytes = no_limit, .file_megabytes = no_limit});

  if (!ending.printed.empty()) console.note("your code printed:\n" + ending.printed);
  console.relay_notes(contents_of(folder / notes_file));
  if (const std::string code = contents_of(folder / exit_code_file); !code.empty()) {
    console.print(contents_of(folder / results_file));
    return std::stoi(code);
  }
  if (prints_json)
    console.print("{\"status\": \"failed\", \"largest_error\": [], \"first_difference\": null}\n");
  console.relay_notes(
      user_code::describe_faults(user_code::read_report(folder / findings_file), fs::current_path()));
  throw DeviceError(accident_text(ending, folder));
}

void declare_work(const Syntax& command, Request& request) {
  command.list({"--field", "NAME=FILE[:FORMAT,FILTER,WRAP]",
                "Feeds a sampler. r32f, rg32f, rgba32f, their 16f forms or rgba8; nearest or linear; clamp, "
                "repeat or mirror"},
               request.fields);
  command.list({"--set", "NAME=V[,V...]", "A uniform, and the kernel's parameter of that name"},
               request.values);
  command.text({"--size", "WxH", "Of the output (default: the first field's)"}, request.size);
  command.text({"--feedback", "NAME", "The field that the output replaces at each step"}, request.feedback);
  command.text({"--steps", "N", "How many steps (default 1)"}, number_from<Index>(1, request.steps));
  command.text({"--dialect", "D", "glsl, webgl1, webgl2, shadertoy or threejs (default: told from the text)"},
               request.dialect);
}

void declare_agreement(const Syntax& command, Request& request) {
  Tolerance& tolerance = request.tolerance;
  command.text({"--atol", "A", "Values may differ by this much (default 0)..."},
               number_from(0.0, tolerance.atol));
  command.text({"--rtol", "R", "...plus this share of their channel's largest magnitude (default 1e-5)"},
               number_from(0.0, tolerance.rtol));
  command.text({"--ulps", "U", "Or by this many floats. With it, --rtol is 0 unless given"},
               number_from<Index>(0, tolerance.ulps));
  command.flag("--resync", "Start every step from the truth's state, which tells a bug from drift",
               request.resync);
}

void declare_outputs(const Syntax& command, Request& request) {
  command.list({"-o,--output", "[FIELD=]FILE", "Write the truth's result as .npy, .png or .csv"},
               request.outputs);
  command.text({"--picture", "FILE.png", "Draw both sides and their difference"}, request.picture);
  command.flag("--json", "Print the verdict as JSON", request.json);
  command.text({"--save", "FILE", "Write the results as JSON, for report and diff"}, request.save);
  command.text({"--html", "FILE", "Write a page that explains them"}, request.html);
}

void declare_running(const Syntax& command, Request& request) {
  command.text({"--on", "cuda|cuda-sim", "Where kernels run (default: the GPU if there is one, and an nvcc)"},
               [&](const std::string& text) {
                 position_of(text, {"cuda", "cuda-sim"});
                 request.on = text;
               });
  declare_device(command, request.open);
  command.flag("--same-gpu", "GL and CUDA are on one GPU although their UUIDs differ", request.same_gpu);
  command.text({"--budget", "MS", "The most time for sampling each side (default 1000 on a GPU, else 50)"},
               number_from(0.0, request.budget_ms));
  command.text(
      {"--timeout", "SECONDS", "Give up on a pass after this long (default 20, more for large fields)"},
      number_from(0.1, request.timeout_seconds));
}

}  // namespace

bool is_toml(const std::string& path) { return path.ends_with(".toml"); }

void declare_request(const Syntax& program, Request& request, Action action) {
  const Syntax command = program.command(
      "duel", "Check your own kernel against your own shader, and time both", std::move(action));
  command.word("SHADER", "A fragment shader, or a TOML file that describes several", request.file,
               Need::required);
  command.word("KERNEL", "FILE.cu or FILE.cu:NAME. With none, the shader runs alone", request.kernel,
               Need::optional);
  command.flag("--init", "Write duel.toml and a kernel stub for the shader", request.init);
  declare_work(command.under("The work"), request);
  declare_agreement(command.under("Agreement"), request);
  declare_outputs(command.under("Output"), request);
  declare_running(command.under("Running"), request);
  command.footer(
      "gpuduel duel wave.frag wave.cu --field state=drop.npy:rgba32f,linear --feedback state --steps 200");
}

}  // namespace duel

void declare_duel(const Syntax& program, const Invocation& invocation) {
  const auto request = std::make_shared<duel::Request>();
  duel::declare_request(program, *request, [request, &invocation](Console& console) {
    return duel::run_worker(invocation.words, request->json, console);
  });
}

std::optional<int> trace_duel(const Invocation& invocation, Console& console) {
  const std::vector<std::string>& words = invocation.words;
  if (words.size() < 3 || words[1] != "trace" || !duel::is_toml(words[2])) return {};
  return duel::run_worker(words, false, console);
}

}  // namespace gpuduel::app

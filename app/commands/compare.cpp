#include "commands/compare.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "commands/input_request.hpp"
#include "core/input_loading.hpp"
#include "core/shard.hpp"
#include "core/words.hpp"
#include "formats/output_file.hpp"
#include "formats/text/ascii.hpp"
#include "report/html_report.hpp"
#include "terminal/comparison_text.hpp"
#include "terminal/summary_text.hpp"

namespace gpuduel::app {
namespace {

struct CompareRequest {
  InputRequest input;
  CompareOptions options;
  OpenOptions open;
  std::string save;
  std::string html;
  bool verbose = false;
  bool json = false;
};

/// A name of another format is a slip, and may be that of a table or of earlier results.
void require_output(std::string_view option, const std::string& path, std::string_view own_ending,
                    const InputRequest& input) {
  if (path.empty()) return;
  require_apart_from_inputs(option, path, input);
  const std::string ending = std::filesystem::path(path).extension();
  for (const std::string_view other : {".json", ".html", ".md", ".csv", ".svg", ".tex"}) {
    if (other != own_ending && formats::equal_in_any_case(ending, other)) {
      throw InputError(fmt::format("{} writes {}, not {}; `report` makes other formats from a saved .json",
                                   option, own_ending, other));
    }
  }
  require_writable(path);
}

void require_outputs(const CompareRequest& request) {
  require_output("--save", request.save, ".json", request.input);
  require_output("--html", request.html, ".html", request.input);
  if (!request.save.empty() && request.save == request.html)
    throw InputError("--save and --html need a file each");
  for (const std::string& path : {request.save, request.html}) {
    if (request.json && !path.empty() && is_standard_output(path))
      throw InputError(fmt::format("--json takes the standard output, so {} cannot be written too", path));
  }
}

/// The files are replaced after every comparison, so that an interrupted run keeps what it finished.
void write_outputs(const CompareRequest& request, const Results& results) {
  const auto is_due = [&](const std::string& path) {
    return !path.empty() && (results.is_complete || is_replaceable(path));
  };
  if (is_due(request.save)) write_results(request.save, results);
  if (is_due(request.html)) write_file(request.html, html_report({results}));
}

int compare_command(const Registry& registry, const CompareRequest& request, Console& console) {
  require_outputs(request);
  const bool shows_every_variant = request.verbose || !request.input.algorithm.empty();
  CompareOptions options = request.options;
  options.device = request.open.device;
  options.with_pictures = request.json || !request.save.empty() || !request.html.empty();
  options.on_progress = [&](double done, const std::string& activity) { console.progress(done, activity); };
  options.on_note = [&](const std::string& note) { console.note(note); };
  options.on_results = [&](const Results& so_far) {
    if (so_far.comparisons.empty()) {
      if (!request.json) console.print(backends_text(so_far.backends));
      return;
    }
    write_outputs(request, so_far);
    const Comparison& latest = so_far.comparisons.back();
    const std::string& program = options.command.front();
    if (request.json) {
      console.print_error(faults_text(latest, program));
    } else {
      console.print(shows_every_variant ? comparison_text(latest, so_far, program)
                                        : faults_text(latest, program));
    }
  };

  const Results results = compare(registry, request.input, options);
  write_outputs(request, results);  // First, since printing into a closed pipe ends the program.
  console.print(request.json ? to_json(results) : summary_text(results));
  if (!request.json && !shows_every_variant)
    console.print("For every variant's time, and why any was skipped, name an algorithm or add --verbose.\n");
  return exit_code_of(results, options.required, console);
}

}  // namespace

int exit_code_of(const Results& results, const std::vector<std::string>& required, Console& console) {
  if (results.shard && results.comparisons.empty()) {
    console.note("there are fewer inputs than shards, and none fell to this one");
    return fine;
  }
  std::set<Status> statuses;
  std::set<std::string> ran;
  for (const Comparison& comparison : results.comparisons) {
    for (const Result& result : comparison.results) {
      statuses.insert(result.status);
      if (result.equal_share) statuses.insert(result.equal_share->status);
      if (result.ran()) ran.insert(result.backend());
    }
  }
  if (statuses.contains(Status::differs)) return outputs_differ;
  if (statuses.contains(Status::failed)) return device_failed;
  for (const std::string& name : required) {
    if (!ran.contains(name)) throw DeviceError(name + " is required, but none of its variants ran");
  }
  // The reference alone is a comparison only if nothing else was asked for.
  if (results.backends.size() > 1) ran.erase("cpu");
  if (!ran.empty()) return fine;
  console.note("no variant could be compared with the reference");
  const bool has_device = std::ranges::any_of(
      results.backends, [](const BackendRecord& record) { return record.device && record.name != "cpu"; });
  const bool lacks_cuda = std::ranges::any_of(
      results.backends, [](const BackendRecord& record) { return !record.device && record.name == "cuda"; });
  if (lacks_cuda) console.note("with no NVIDIA card, write cuda-sim for cuda and choose a small size");
  return has_device ? bad_input : device_failed;
}

void declare_comparing(const Syntax& command, CompareOptions& options) {
  command.list({"--on", "A,B", "The variants; gl means gl/tuned (default: all)"}, options.on, ',');
  command.text({"--preset", "quick|full|headline",
                "Small sizes, sizes that fill a GPU, or the published table (default quick)"},
               [&options](const std::string& text) {
                 options.preset =
                     static_cast<CompareOptions::Preset>(position_of(text, {"quick", "full", "headline"}));
               });
  command.text({"--sizes", "A,B|2^10..2^26[:FACTOR]|auto",
                "Several sizes. An option or the pattern takes a list too, as in --steps 10,100"},
               [&options](const std::string& text) { options.sizes = text; });
  command.text(
      {"--budget", "MS",
       "The most time for sampling each variant (default 1000; 30 with no algorithm and the quick preset)"},
      [&options](const std::string& text) { from_text(text, options.budget_ms); });
  command.text(
      {"--min-samples", "N",
       "The fewest samples of each variant, whatever the budget (default 10; with the quick preset 3 "
       "on a GPU, else 1)"},
      [&options](const std::string& text) { from_text(text, options.min_samples); });
  command.text({"--cache", "cold|warm", "Whether a GPU's cache is emptied before each sample (default cold)"},
               [&options](const std::string& text) {
                 options.cache = static_cast<Cache>(position_of(text, {"cold", "warm"}));
               });
  command.text({"--shard", "I/N", "Only the Ith of N even parts of the inputs; report merges what they save"},
               [&options](const std::string& text) { options.shard = parse_shard(text); });
  command.list({"--require", "BACKEND", "Fail if this backend does not run"}, options.required, ',');
  command.flag("--same-gpu", "GL and CUDA are on one GPU although their UUIDs differ, as under WSL2",
               options.same_gpu);
}

void declare_compare(const Syntax& program, const Invocation& invocation) {
  const auto request =
      std::make_shared<CompareRequest>(CompareRequest{.options = {.command = invocation.words}});
  const Syntax command = program.command("compare", "Check variants against the CPU reference, and time them",
                                         [request, &invocation](Console& console) {
                                           return compare_command(invocation.registry, *request, console);
                                         });
  declare_input(command, invocation, request->input, Need::optional);
  declare_comparing(command, request->options);
  command.text({"--save", "FILE", "Write the results as JSON"}, request->save);
  command.flag("--json", "Print the results as JSON, in place of the tables", request->json);
  command.text({"--html", "FILE", "Write a page that explains them"}, request->html);
  command.flag("--verbose", "Show every variant, as when an algorithm is named", request->verbose);
  declare_device(command, request->open);
}

}  // namespace gpuduel::app

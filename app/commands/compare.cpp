#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "commands/inputs.hpp"
#include "commands/tournament.hpp"
#include "core/words.hpp"
#include "formats/output_file.hpp"
#include "formats/text/ascii.hpp"
#include "report/html_report.hpp"
#include "terminal/summary_text.hpp"

namespace gpuduel::app {
namespace {

int exit_code_of(const Results& results, const std::vector<std::string>& required, Console& console) {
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

void require_consistent(const Registry& registry, const CompareRequest& request) {
  const InputRequest& input = request.input;
  if (!input.algorithm.empty()) std::ignore = registry.algorithm(input.algorithm);
  if (input.algorithm.empty() && (input.size || input.pattern || input.type)) {
    throw InputError("--size, --pattern and --type need an algorithm, as in: compare reduce --size 2^20");
  }
  if (!request.sizes) return;
  if (input.algorithm.empty() && *request.sizes != "auto")
    throw InputError("a size means another thing to each algorithm: name one, or use --sizes auto");
  if (input.size) throw InputError("give --size or --sizes, not both");
  if (!input.files.empty()) throw InputError("--sizes makes inputs, so it does not go with a file");
}

/// A name of another format is a slip, and may be that of a table or of earlier results.
void require_output(std::string_view option, const std::string& path, std::string_view own_ending,
                    const InputRequest& input) {
  if (path.empty()) return;
  require_apart_from_inputs(option, path, input);
  const std::string ending = std::filesystem::path(path).extension();
  for (const std::string_view other : {".json", ".html", ".md", ".csv", ".svg"}) {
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
}

int compare_command(const Registry& registry, const CompareRequest& request, Console& console) {
  require_consistent(registry, request);
  require_outputs(request);
  // Files are replaced after every comparison, so that an interrupted run keeps what it finished.
  const auto keep = [&](const Results& results) {
    const auto is_due = [&](const std::string& path) {
      return !path.empty() && (results.is_complete || is_replaceable(path));
    };
    if (is_due(request.save)) write_file(request.save, to_json(results));
    if (is_due(request.html)) write_file(request.html, html_report({results}));
  };
  const Results results = play_tournament(registry, request, console, keep);
  console.print(summary_text(results));
  keep(results);
  return exit_code_of(results, request.required, console);
}

double parse_budget(const std::string& text) {
  double milliseconds = 0;
  from_text(text, milliseconds);
  if (!(milliseconds >= 0)) throw InputError("it must be 0 or more");
  return milliseconds;
}

}  // namespace

void declare_compare(const Syntax& program, const Invocation& invocation) {
  const auto request = std::make_shared<CompareRequest>(CompareRequest{.command = invocation.words});
  const Syntax command = program.command("compare", "Check variants against the CPU reference, and time them",
                                         [request, &invocation](Console& console) {
                                           return compare_command(invocation.registry, *request, console);
                                         });
  declare_input(command, invocation, request->input, Need::optional);
  command.list({"--on", "A,B", "The variants; gl means gl/tuned (default: all)"}, request->on, ',');
  command.text({"--preset", "quick|full|headline",
                "Small sizes, sizes that fill a GPU, or the published table (default quick)"},
               [request](const std::string& text) {
                 request->preset = static_cast<Preset>(position_of(text, {"quick", "full", "headline"}));
               });
  command.text({"--sizes", "A,B|2^10..2^26[:FACTOR]|auto",
                "Several sizes. An option or the pattern takes a list too, as in --steps 10,100"},
               [request](const std::string& text) { request->sizes = text; });
  command.text(
      {"--budget", "MS", "The most time for sampling each variant (default 1000; 30 in a quick tour)"},
      [request](const std::string& text) { request->budget_ms = parse_budget(text); });
  command.list({"--require", "BACKEND", "Fail if this backend does not run"}, request->required, ',');
  command.text({"--save", "FILE", "Write the results as JSON"}, request->save);
  command.text({"--html", "FILE", "Write a page that explains them"}, request->html);
  declare_device(command, request->open);
}

}  // namespace gpuduel::app

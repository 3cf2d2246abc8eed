// `diff`: what got faster or slower between two result files.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/option.hpp>

#include "commands/invocation.hpp"
#include "core/printable.hpp"
#include "results/changes.hpp"
#include "terminal/changes_text.hpp"

namespace gpuduel::app {
namespace {

struct DiffRequest {
  std::string before;
  std::string after;
  double threshold = usual_threshold;
  bool strict = false;
  bool json = false;
};

void note_other_devices(const Results& before, const Results& after, Console& console) {
  for (const BackendRecord& now : after.backends) {
    const BackendRecord* const then = before.find(now.name);
    if (then == nullptr || !then->device || !now.device || then->device->name == now.device->name) continue;
    console.note(printable(fmt::format("{} was on {} and is on {}; `report` compares cards", now.name,
                                       then->device->name, now.device->name)));
  }
}

int diff_command(const DiffRequest& request, Console& console) {
  const Results before = read_results(request.before);
  const Results after = read_results(request.after);
  const std::vector<Change> changes = changes_between(before, after, request.threshold);
  if (request.json || !changes.empty())
    console.print(request.json ? changes_json(changes, request.threshold) : changes_text(changes));

  note_other_devices(before, after, console);
  if (!after.is_complete) console.note(request.after + " is from a run that was interrupted");
  if (const auto missing = std::ranges::count(changes, Trend::missing, &Change::trend);
      request.strict && missing > 0) {
    console.note(
        fmt::format("--strict: {} lacks {} of the results in {}", request.after, missing, request.before));
    return outputs_differ;
  }
  if (std::ranges::any_of(changes, [](const Change& change) { return change.trend >= Trend::slower; }))
    return outputs_differ;
  if (!compares_something(changes))
    throw InputError(
        "nothing was compared: no variant passed on the same work, device and --cache in both files");
  return fine;
}

}  // namespace

void declare_diff(const Syntax& program) {
  const auto request = std::make_shared<DiffRequest>();
  const Syntax command =
      program.command("diff", "Say what got faster or slower between two result files",
                      [request](Console& console) { return diff_command(*request, console); });
  command.word("OLD.json", "From compare --save", request->before, Need::required);
  command.word("NEW.json", "From the same command, after the change", request->after, Need::required);
  command.text({"--threshold", "PERCENT",
                fmt::format("A smaller change counts as none (default {:g})", 100 * usual_threshold)},
               [request](const std::string& text) {
                 double percent = 0;
                 from_text(text, percent);
                 if (!std::isfinite(percent) || percent < 0) throw InputError("it must be 0 or more");
                 request->threshold = percent / 100;
               });
  command.flag("--strict", "Also fail if a result of OLD.json is missing or skipped in NEW.json",
               request->strict);
  command.flag("--json", "Print JSON", request->json);
  command.footer(
      "The exit code is 1 if a result is slower or newly wrong, and 2 if nothing could be compared.");
}

}  // namespace gpuduel::app

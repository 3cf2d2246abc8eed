// `diff`: what got faster or slower between two result files.
#include <algorithm>
#include <cmath>

#include <gpuduel/option.hpp>

#include "commands/invocation.hpp"
#include "report/markup.hpp"
#include "report/outline.hpp"
#include "results/changes.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::app {
namespace {

using report::Change;
using report::joined;
using report::Trend;

struct DiffRequest {
  std::string before;
  std::string after;
  double threshold = report::usual_threshold;
  bool json = false;
};

double ratio_of(const Change& change) { return change.after->median / change.before->median; }

std::string summary_of(const std::vector<Change>& changes) {
  std::vector<std::string> counts;
  for (int trend = static_cast<int>(Trend::broken); trend >= 0; --trend) {
    const auto count = std::ranges::count(changes, static_cast<Trend>(trend), &Change::trend);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name_of(static_cast<Trend>(trend))));
  }
  return joined(counts) + ".\n";
}

/// The worst comes last, where a log is read first.
std::string text_of(const std::vector<Change>& changes) {
  std::multimap<Trend, Change> by_trend;
  for (const Change& change : changes) by_trend.emplace(change.trend, change);
  std::vector<const Workload*> workloads;
  workloads.reserve(changes.size());
  for (const Change& change : changes) workloads.push_back(change.workload);
  const auto time = [](const Timing* timing) {
    return timing == nullptr ? "" : three_digits(timing->median);
  };

  std::vector<Row> rows{{"verdict", "work", "variant", "old ms", "new ms", "change"}};
  std::string faults;
  for (const auto& [trend, change] : by_trend) {
    const Workload& workload = *change.workload;
    const std::string work =
        printable(joined({workload.algorithm + " " + workload.size, report::detail_of(workload, workloads)}));
    const std::string variant = printable(change.variant);
    // What stopped a variant can be a whole sentence, so it goes under the table.
    const bool has_stopped = trend == Trend::broken || trend == Trend::missing;
    if (has_stopped && !change.reason.empty())
      faults += fmt::format("  {}, {}: {}\n", work, variant, printable(change.reason));
    rows.push_back({joined({std::string(name_of(trend)), has_stopped ? "" : printable(change.reason)}, ": "),
                    work, variant, time(change.before), time(change.after),
                    change.is_comparable ? fmt::format("{:+.1f}%", 100 * (ratio_of(change) - 1)) : ""});
  }
  return lay_out(rows, 3) + faults + "\n" + summary_of(changes);
}

std::string json_of(const Timing* timing) {
  if (timing == nullptr) return "null";
  return fmt::format(R"({{"median": {}, "low": {}, "high": {}}})", timing->median, timing->low, timing->high);
}

std::string json_of(const Change& change) {
  std::vector<std::string> arguments;
  arguments.reserve(change.workload->arguments.size());
  for (const std::string& argument : change.workload->arguments) arguments.push_back(json_string(argument));
  return fmt::format(R"({{"algorithm": {}, "variant": {}, "size": {}, "arguments": [{}], "verdict": "{}", )"
                     R"("reason": {}, "old_ms": {}, "new_ms": {}}})",
                     json_string(change.workload->algorithm), json_string(change.variant),
                     json_string(change.workload->size), joined(arguments), name_of(change.trend),
                     json_string(change.reason), json_of(change.before), json_of(change.after));
}

std::string json_of(const std::vector<Change>& changes, double threshold) {
  std::vector<std::string> lines;
  lines.reserve(changes.size());
  for (const Change& change : changes) lines.push_back(json_of(change));
  return fmt::format("{{\"threshold_percent\": {:g}, \"changes\": [\n{}\n]}}\n", 100 * threshold,
                     joined(lines, ",\n"));
}

/// The reference alone counts only if the old run had nothing else: a lost GPU must not pass for no change.
bool compares_something(const std::vector<Change>& changes) {
  const auto is_reference = [](const Change& change) { return change.variant.starts_with("cpu/"); };
  const bool had_more = std::ranges::any_of(
      changes, [&](const Change& change) { return change.before != nullptr && !is_reference(change); });
  return std::ranges::any_of(changes, [&](const Change& change) {
    return change.is_comparable && !(had_more && is_reference(change));
  });
}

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
  const std::vector<Change> changes = report::changes_between(before, after, request.threshold);
  if (request.json || !changes.empty())
    console.print(request.json ? json_of(changes, request.threshold) : text_of(changes));

  note_other_devices(before, after, console);
  if (!after.is_complete) console.note(request.after + " is from a run that was interrupted");
  if (std::ranges::any_of(changes, [](const Change& change) { return change.trend >= Trend::slower; }))
    return outputs_differ;
  if (!compares_something(changes))
    throw InputError("nothing was compared: no variant passed on the same work and device in both files");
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
                fmt::format("A smaller change counts as none (default {:g})", 100 * report::usual_threshold)},
               [request](const std::string& text) {
                 double percent = 0;
                 from_text(text, percent);
                 if (!std::isfinite(percent) || percent < 0) throw InputError("it must be 0 or more");
                 request->threshold = percent / 100;
               });
  command.flag("--json", "Print JSON", request->json);
  command.footer(
      "The exit code is 1 if a result is slower or newly wrong, and 2 if nothing could be compared.");
}

}  // namespace gpuduel::app

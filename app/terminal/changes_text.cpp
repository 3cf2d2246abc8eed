#include "terminal/changes_text.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/printable.hpp"
#include "results/wording.hpp"
#include "terminal/json_string.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::app {
namespace {

double ratio_of(const Change& change) { return change.after->median / change.before->median; }

std::string summary_of(const std::vector<Change>& changes) {
  std::vector<std::string> counts;
  for (int trend = static_cast<int>(Trend::broken); trend >= 0; --trend) {
    const auto count = std::ranges::count(changes, static_cast<Trend>(trend), &Change::trend);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, name_of(static_cast<Trend>(trend))));
  }
  return joined(counts) + ".\n";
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

}  // namespace

std::string changes_text(const std::vector<Change>& changes) {
  std::multimap<Trend, Change> by_trend;
  for (const Change& change : changes) by_trend.emplace(change.trend, change);
  WorkloadLabels labels;
  for (const Change& change : changes) labels.add(*change.workload);
  const auto time = [](const Timing* timing) {
    return timing == nullptr ? "" : three_digits(timing->median);
  };

  std::vector<Row> rows{{"verdict", "work", "variant", "old ms", "new ms", "change"}};
  std::string faults;
  for (const auto& [trend, change] : by_trend) {
    const Workload& workload = *change.workload;
    const std::string work =
        printable(joined({workload.algorithm + " " + workload.size, labels.detail_of(workload)}));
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

std::string changes_json(const std::vector<Change>& changes, double threshold) {
  std::vector<std::string> lines;
  lines.reserve(changes.size());
  for (const Change& change : changes) lines.push_back(json_of(change));
  return fmt::format("{{\"threshold_percent\": {:g}, \"changes\": [\n{}\n]}}\n", 100 * threshold,
                     joined(lines, ",\n"));
}

}  // namespace gpuduel::app

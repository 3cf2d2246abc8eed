#include "lab/checking/limits.hpp"

#include <fmt/format.h>

#include "lab/checking/counts.hpp"
#include "results/wording.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::lab {

LimitVerdict judge_limits(const Test& test, std::string_view side, const Outcome& outcome,
                          const Files& work) {
  std::map<std::string, double> counts = sum_launches(outcome.launches, "").values;
  counts["passes"] = static_cast<double>(outcome.last.dispatches);

  bool are_all_met = true;
  std::vector<std::string> phrases;
  std::vector<app::Row> rows{{"", "yours", "limit"}};
  std::string places;
  for (const Limit& limit : test.limits) {
    if (limit.side() != side) continue;
    const double count = counts.at(limit.count);
    const bool is_met = limit.is_minimum ? count >= limit.bound : count <= limit.bound;
    const std::string bound = fmt::format("at {} {}", limit.is_minimum ? "least" : "most", limit.bound);
    add_once(phrases, fmt::format("{} {}", in_words(limit.count), count));
    rows.push_back({in_words(limit.count), fmt::format("{}", count), bound, is_met ? "" : "missed"});
    if (!is_met) places += costliest_place(outcome.launches, limit, work);
    are_all_met = are_all_met && is_met;
  }
  if (are_all_met) return {.text = "within its limits, with " + joined(phrases)};
  return {.is_met = false, .text = app::lay_out(rows, 1) + places};
}

}  // namespace gpuduel::lab

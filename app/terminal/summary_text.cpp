#include "terminal/summary_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/analysis.hpp"
#include "results/scaling.hpp"
#include "results/wording.hpp"
#include "terminal/comparison_text.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::app {
namespace {

std::string times(std::optional<double> ratio) { return ratio ? three_digits(*ratio) + "x" : ""; }

/// The algorithm, and what tells this input from the others that it had.
std::string label_of(const Workload& workload, const Results& results, bool with_size = true) {
  const auto varies = [&](const auto& differs) {
    return std::ranges::any_of(results.comparisons, [&](const Comparison& other) {
      return other.workload.algorithm == workload.algorithm && differs(other.workload);
    });
  };
  std::string label = workload.algorithm;
  if (varies([&](const Workload& other) { return other.pattern != workload.pattern; }))
    label += " " + workload.pattern;
  for (const auto& option : workload.options) {
    const auto differs = [&](const Workload& other) {
      return std::ranges::count(other.options, option) == 0;
    };
    if (varies(differs)) label += fmt::format(" {}={}", option.first, option.second);
  }
  if (with_size && varies([&](const Workload& other) { return other.size != workload.size; }))
    label += " " + workload.size;
  return label;
}

void drop_empty_columns(std::vector<Row>& rows) {
  for (std::size_t column = rows.front().size(); column-- > 0;) {
    if (!std::all_of(rows.begin() + 1, rows.end(), [&](const Row& row) { return row[column].empty(); }))
      continue;
    for (Row& row : rows) row.erase(row.begin() + static_cast<Index>(column));
  }
}

std::string side_by_side_text(const Results& results) {
  std::vector<Row> rows{{"algorithm", "outputs", "cpu ms", "gl ms", "cuda ms", "cuda-sim ms", "peer ms",
                         "gl / cuda", "peer / cuda"}};
  for (const Comparison& comparison : results.comparisons) {
    const Analysis analysis = analyse(comparison, results);
    Row& row = rows.emplace_back(
        Row{label_of(comparison.workload, results), analysis.verdict ? status_text(*analysis.verdict) : "-"});
    for (const char* const backend : {"cpu", "gl", "cuda", "cuda-sim", "peer"}) {
      const Result* const best = comparison.representative(backend);
      row.push_back(best == nullptr ? "" : three_digits(best->compute.median));
    }
    row.push_back(analysis.speed_up ? times(analysis.speed_up->total) : "");
    row.push_back(times(analysis.peer_over_cuda));
  }
  drop_empty_columns(rows);
  return "\nSide by side: each backend's tuned variant, or else its fastest\n" + lay_out(rows, 2);
}

std::string ceilings_text(const Ceilings& gl, const Ceilings& cuda, const std::optional<Ceilings>& held) {
  std::vector<Row> rows{{"", "gl", "cuda on GL's share", "cuda", "cuda / gl"}};
  const auto add = [&](const char* name, double Ceilings::* rate) {
    rows.push_back({name, three_digits(gl.*rate / 1e9), held ? three_digits((*held).*rate / 1e9) : "",
                    three_digits(cuda.*rate / 1e9), times(cuda.*rate / gl.*rate)});
  };
  add("read, GB/s", &Ceilings::read);
  add("copy, GB/s", &Ceilings::copy);
  add("scatter, G values/s", &Ceilings::scatter);
  add("arithmetic, GFLOP/s", &Ceilings::arithmetic);
  drop_empty_columns(rows);
  return "\nThe measured ceilings\n" + lay_out(rows, 1);
}

std::string share_text(const std::optional<EqualShare>& share) {
  if (!share) return "Both sides reach the whole GPU, so each speed-up is the programming model's.\n";
  const std::string reach = reach_sentence(*share);
  if (share->held_multiprocessors > 0)
    return fmt::format("{} CUDA ran again, held to {}.\n", reach, share->held_multiprocessors);
  return fmt::format("{} Each speed-up includes that, as CUDA could not be held to the same: {}.\n", reach,
                     share->problem);
}

Row factors_of(const std::optional<SpeedUp>& speed_up) {
  if (!speed_up) return {"", "", ""};
  return {times(speed_up->total), times(speed_up->programming_model), times(speed_up->hardware_share)};
}

std::string factors_text(const Results& results) {
  std::vector<Row> rows{{"algorithm", "gl / cuda", "= programming model", "x hardware share", "textbooks",
                         "= model", "x share"}};
  for (const Comparison& comparison : results.comparisons) {
    const Analysis analysis = analyse(comparison, results);
    if (!analysis.speed_up && !analysis.textbook_speed_up) continue;
    Row& row = rows.emplace_back(Row{label_of(comparison.workload, results)});
    if (!analysis.stand_ins.empty()) row.front() += " (" + analysis.stand_ins + ")";
    for (const auto& speed_up : {analysis.speed_up, analysis.textbook_speed_up})
      std::ranges::copy(factors_of(speed_up), std::back_inserter(row));
  }
  if (rows.size() == 1) return "";
  drop_empty_columns(rows);
  return "\nWhy: GL's time over CUDA's, and its factors\n" + lay_out(rows, 1);
}

std::string crossover_text(const Results& results) {
  std::vector<Row> rows{{"algorithm", "backend", "computing alone", "with upload and download"}};
  for (const SizeSeries& series : size_series_of(results)) {
    for (const Crossover& crossover : crossovers_of(series)) {
      rows.push_back({label_of(series.front()->workload, results, false), crossover.backend,
                      describe(crossover.compute_alone), describe(crossover.with_transfers)});
    }
  }
  return rows.size() == 1
             ? ""
             : "\nThe size at which each backend overtakes the CPU reference\n" + lay_out(rows, 4);
}

std::string tally_text(const Results& results) {
  const Tally tally = tally_of(results);
  return fmt::format("\n{} equal to the reference, {} different or failed, {} skipped.\n", tally.passed,
                     tally.wrong, tally.skipped);
}

}  // namespace

std::string speed_ups_text(const Results& results) {
  std::string text = factors_text(results);
  if (const std::string sentence = same_gpu_sentence(results); !sentence.empty()) text += sentence + '\n';
  if (!are_on_one_gpu(results, "gl", "cuda")) return text;
  const std::optional<Ceilings>& gl = results.find("gl")->ceilings;
  const std::optional<Ceilings>& cuda = results.find("cuda")->ceilings;
  if (!gl || !cuda) return text + "Without the ceilings, nothing shows whether both had the same hardware.\n";
  const std::optional<EqualShare>& share = results.equal_share;
  return text + share_text(share) + ceilings_text(*gl, *cuda, share ? share->ceilings : std::nullopt);
}

std::string summary_text(const Results& results) {
  return side_by_side_text(results) + speed_ups_text(results) + crossover_text(results) + tally_text(results);
}

}  // namespace gpuduel::app

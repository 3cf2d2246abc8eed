#include "terminal/summary_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/analysis.hpp"
#include "results/ratio_wording.hpp"
#include "results/scaling.hpp"
#include "results/wording.hpp"
#include "terminal/comparison_text.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::app {
namespace {

template <class Ratio>
std::string ratio_text(const std::optional<Ratio>& ratio) {
  if (!ratio) return "";
  const RatioText text = text_of(*ratio, ascii_signs);
  return joined({text.value, text.margin}, " ");
}

std::string as_line(std::string_view sentences) {
  return sentences.empty() ? "" : std::string(sentences) + '\n';
}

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
  std::vector<Row> rows{{"algorithm", "outputs", "cpu ms", "gl ms", "gl-wide ms", "cuda ms", "cuda-sim ms",
                         "peer ms", "peer / cuda"}};
  for (const Comparison& comparison : results.comparisons) {
    const Analysis analysis = analyse(comparison, results);
    Row& row = rows.emplace_back(
        Row{label_of(comparison.workload, results), analysis.verdict ? status_text(*analysis.verdict) : "-"});
    for (const char* const backend : {"cpu", "gl", "gl-wide", "cuda", "cuda-sim", "peer"}) {
      const Result* const best = member_of(Pairing::tuned, comparison, backend);
      row.push_back(best == nullptr ? "" : three_digits(best->compute.median));
    }
    const auto time_on = [&](const char* backend) {
      return time_of(*comparison.representative(backend), false);
    };
    row.push_back(analysis.peer_over_cuda ? ratio_text(std::optional(time_on("peer") / time_on("cuda")))
                                          : "");
  }
  drop_empty_columns(rows);
  return "\nSide by side: each backend's tuned variant, or else its fastest\n" + lay_out(rows, 2);
}

std::string ceilings_text(const Ceilings& gl, const Ceilings& cuda, const Results& results) {
  const Ceilings held = results.equal_share.value_or(EqualShare{}).ceilings.value_or(Ceilings{});
  const BackendRecord* const wide_backend = results.find("gl-wide");
  const Ceilings wide = wide_backend != nullptr ? wide_backend->ceilings.value_or(Ceilings{}) : Ceilings{};
  const auto billions = [](double rate) { return rate > 0 ? three_digits(rate / 1e9) : ""; };
  std::vector<Row> rows{{"", "gl", "cuda on GL's share", "gl-wide", "cuda", "cuda / gl"}};
  const auto add = [&](const char* name, double Ceilings::* rate) {
    rows.push_back({name, billions(gl.*rate), billions(held.*rate), billions(wide.*rate),
                    billions(cuda.*rate), three_digits(cuda.*rate / gl.*rate) + "x"});
  };
  add("read, GB/s", &Ceilings::read);
  add("copy, GB/s", &Ceilings::copy);
  add("scatter, G values/s", &Ceilings::scatter);
  add("arithmetic, GFLOP/s", &Ceilings::arithmetic);
  drop_empty_columns(rows);
  return "\nThe measured ceilings\n" + lay_out(rows, 1);
}

void add_names_of_factors(std::vector<std::string>& names, const PairRatios& ratios, const Results& results) {
  if (ratios.held) add_once(names, "Held: " + held_ratio_name(results) + ".");
  if (ratios.hardware) add_once(names, std::string(hardware_ratio_sentence));
  if (ratios.wide) add_once(names, fmt::format("Wide: {}.", wide_ratio_name));
}

std::string factors_text(const Results& results) {
  std::vector<Row> rows{
      {"algorithm", "pair", "gl / cuda", "with transfers", "held", "hardware", "wide", "model"}};
  std::vector<std::string> names;
  std::vector<std::string> explanations;
  for (const Comparison& comparison : results.comparisons) {
    for (const Pairing pairing : pairings) {
      const std::optional<PairRatios> ratios = ratios_of(pairing, comparison, results);
      if (!ratios) continue;
      const std::string stand_ins = pairing == Pairing::tuned ? analyse(comparison, results).stand_ins : "";
      const std::optional<Bottleneck>& bottleneck = ratios->bottleneck;
      rows.push_back({label_of(comparison.workload, results),
                      stand_ins.empty() ? std::string(name_of(pairing)) : stand_ins,
                      ratio_text<Estimate>(ratios->speed_up), ratio_text<Estimate>(ratios->with_transfers),
                      ratio_text(ratios->held), ratio_text(ratios->hardware), ratio_text(ratios->wide),
                      bottleneck ? std::string(name_of(*bottleneck)) : ratio_text(ratios->model)});
      add_names_of_factors(names, *ratios, results);
      if (bottleneck) add_once(explanations, std::string(explanation_of(*bottleneck)));
      add_once(explanations, explanation_of_hardware(ratios->hardware, results));
    }
  }
  if (rows.size() == 1) return "";
  drop_empty_columns(rows);
  std::string text = "\nWhy: GL's time over CUDA's, and its factors\n" + lay_out(rows, 2);
  names.insert(names.end(), explanations.begin(), explanations.end());
  for (const std::string& note : names) text += note.empty() ? "" : "  " + as_line(note);
  return text;
}

std::string means_text(const Results& results) {
  std::vector<const Comparison*> mains;
  for (const SizeSeries& series : size_series_of(results)) mains.push_back(main_of(series));
  const std::vector<MeanRow> mean_rows = mean_rows_of(mains);
  std::string text;
  for (const Pairing pairing : pairings) {
    std::vector<Row> rows;
    for (const MeanLine& line : mean_lines_of({pairing}, mean_rows, results, ascii_signs)) {
      const auto& [mean, scatter] = line.cells.front();
      rows.push_back({line.name, joined({mean.value, mean.margin}, " "), "(" + scatter + ")"});
    }
    if (!rows.empty())
      text += fmt::format("\nThe means of the {} pairs\n{}", name_of(pairing), lay_out(rows, 3));
  }
  return text.empty() ? "" : text + as_line(sentence_on_means(mean_rows));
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
  Tally tally;
  tally.add(results);
  return fmt::format(
      "\n{}{} equal to the reference, {} different or failed, {} skipped.\n"
      "Of the equal, {} identical, {} within a rounding bound, {} statistically consistent.\n",
      as_line(sampling_sentences(results)), tally.passed(), tally.wrong, tally.skipped, tally.identical,
      tally.within_bound, tally.consistent);
}

}  // namespace

std::string speed_ups_text(const Results& results) {
  std::string text = factors_text(results) + means_text(results) + as_line(same_gpu_sentence(results));
  if (!are_on_one_gpu(results, "gl", "cuda")) return text;
  const std::optional<Ceilings>& gl = results.find("gl")->ceilings;
  const std::optional<Ceilings>& cuda = results.find("cuda")->ceilings;
  if (!gl || !cuda) return text + "Without the ceilings, nothing shows whether both had the same hardware.\n";
  const std::string hardware = results.equal_share
                                   ? hardware_sentences(results)
                                   : "Both sides reach the whole GPU, so no speed-up has a hardware factor.";
  return text + '\n' + as_line(hardware) + ceilings_text(*gl, *cuda, results);
}

std::string summary_text(const Results& results) {
  return side_by_side_text(results) + speed_ups_text(results) + crossover_text(results) + tally_text(results);
}

}  // namespace gpuduel::app

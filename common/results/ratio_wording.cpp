#include "results/ratio_wording.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/count_and_noun.hpp"
#include "results/wording.hpp"

namespace gpuduel {
namespace {

double margin_of(const Estimate& ratio) {
  return std::max(ratio.high - ratio.value, ratio.value - ratio.low) / ratio.value;
}

/// Rounded up, so that it never claims more than was measured.
std::string margin_text(double margin, const Signs& signs) {
  const double tenths = std::max(1.0, std::ceil(1000 * margin - 1e-6));
  return tenths < 10 ? fmt::format("{}{:.1f}%", signs.plus_minus, tenths / 10)
                     : fmt::format("{}{:.0f}%", signs.plus_minus, std::ceil(tenths / 10));
}

std::string range_text(double least, double most, const Signs& signs) {
  return fmt::format("{}{}{}{}", three_digits(least), signs.to, three_digits(most), signs.times);
}

MeanLine::Cell mean_cell(const std::optional<MeanRatio>& mean, const Signs& signs) {
  if (!mean) return {};
  return {text_of(mean->mean, signs),
          fmt::format("{}; GL wins {} of {}", range_text(mean->least, mean->most, signs), mean->shader_wins,
                      mean->rows)};
}

}  // namespace

RatioText text_of(const Estimate& ratio, const Signs& signs) {
  return {three_digits(ratio.value).append(signs.times),
          ratio.has_interval ? margin_text(margin_of(ratio), signs) : ""};
}

RatioText text_of(const ModelFactor& factor, const Signs& signs) {
  const auto& [least, most] = factor;
  if (!factor.is_range()) return text_of(least, signs);
  return {range_text(least.value, most.value, signs),
          least.has_interval && most.has_interval
              ? margin_text(std::max(margin_of(least), margin_of(most)), signs)
              : ""};
}

std::string held_ratio_name(const Results& results) {
  return fmt::format(
      "Fragment shaders over CUDA, both on {}",
      count_and_noun(results.equal_share ? results.equal_share->held_multiprocessors : 0, "multiprocessor"));
}

std::string_view explanation_of(Bottleneck bottleneck) {
  if (bottleneck == Bottleneck::write_ceiling) {
    return "Write ceiling: just writing the output would take GL at least 80% of its time. The speed-up is "
           "not split.";
  }
  return "Launch overhead: one side takes under 6 microseconds for each pass or launch, about what empty "
         "ones take. The speed-up is not split.";
}

std::string_view explanation_of_share(const std::optional<double>& share_of_ceiling) {
  if (share_of_ceiling.value_or(0) < 1.0005) return "";
  return "Over 100%, as a ceiling is only what a plain probe reached. A variant can pass it by overlapping "
         "its reads "
         "and writes better, or with the cache or tensor cores.";
}

std::string explanation_of_hardware(const std::optional<Estimate>& factor, const Results& results) {
  if (!factor) return "";
  if (factor->value < 1) {
    return "A hardware factor under 1 means that CUDA gains nothing from more multiprocessors: it launches "
           "too few blocks to use them, or its threads queue for the same addresses.";
  }
  const EqualShare& share = *results.equal_share;
  if (factor->value * share.held_multiprocessors <= share.all_multiprocessors) return "";
  return fmt::format(
      "A hardware factor above {}/{} means that the kernel gets less from each multiprocessor when it is "
      "held. "
      "The held ratio then flatters the shaders by as much.",
      share.all_multiprocessors, share.held_multiprocessors);
}

std::vector<MeanLine> mean_lines_of(const std::vector<Pairing>& shown, const std::vector<MeanRow>& rows,
                                    const Results& results, const Signs& signs) {
  std::vector<MeanLine> lines{{.name = "GL over CUDA, computing alone"},
                              {.name = "GL over CUDA, with upload and download", .has_transfers = true},
                              {.name = held_ratio_name(results)},
                              {.name = std::string(wide_ratio_name)},
                              {.name = "The programming model's factor"}};
  int most_rows = 0;
  for (const Pairing pairing : shown) {
    const PairMeans means = means_of(pairing, rows, results);
    auto line = lines.begin();
    for (const auto& mean : {means.speed_up, means.with_transfers, means.held, means.wide})
      (line++)->cells.push_back(mean_cell(mean, signs));
    line->cells.push_back(
        means.model ? MeanLine::Cell{text_of(*means.model, signs), count_and_noun(means.model_rows, "row")}
                    : MeanLine::Cell{});
    if (means.speed_up) most_rows = std::max(most_rows, means.speed_up->rows);
  }
  std::erase_if(lines, [&](const MeanLine& line) {
    return most_rows < 2 ||
           std::ranges::all_of(line.cells, [](const MeanLine::Cell& cell) { return cell.rows.empty(); });
  });
  return lines;
}

std::string sentence_on_means(const std::vector<MeanRow>& rows) {
  std::string text = "Geometric means, with one row for each algorithm.";
  for (const MeanRow& row : rows) {
    std::vector<std::string> names;
    for (const Comparison* comparison : row) add_once(names, comparison->workload.algorithm);
    if (names.size() < 2) continue;
    const std::string others = names.size() == 2 ? names.back() : fmt::format("{} others", names.size() - 1);
    text += fmt::format(" As {} and {} run the same code, they are one row.", names.front(), others);
  }
  return text +
         " The model's factor leaves out rows that are not split, and those with one estimate if others have "
         "both.";
}

}  // namespace gpuduel

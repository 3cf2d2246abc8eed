#include "results/means.hpp"

#include <algorithm>
#include <functional>

namespace gpuduel {
namespace {

bool run_the_same_code(const Comparison& first, const Comparison& second) {
  return std::ranges::any_of(pairings, [&](Pairing pairing) {
    return std::ranges::all_of(std::array{"gl", "cuda"}, [&](const char* backend) {
      const Result* const one = member_of(pairing, first, backend);
      const Result* const other = member_of(pairing, second, backend);
      return one != nullptr && other != nullptr && !one->sources.empty() && one->sources == other->sources;
    });
  });
}

using RowsOfRatios = std::vector<std::vector<PairRatios>>;
using RatioChoice = std::function<std::optional<Estimate>(const PairRatios&)>;

std::optional<MeanRatio> mean_over(const RowsOfRatios& rows, const RatioChoice& choose) {
  std::vector<Estimate> means;
  for (const std::vector<PairRatios>& row : rows) {
    std::vector<Estimate> chosen;
    for (const PairRatios& ratios : row) {
      if (const std::optional<Estimate> ratio = choose(ratios)) chosen.push_back(*ratio);
    }
    if (!chosen.empty()) means.push_back(geometric_mean(chosen));
  }
  if (means.empty()) return {};
  const auto [least, most] = std::ranges::minmax(means, {}, &Estimate::value);
  const auto wins = std::ranges::count_if(means, [](const Estimate& mean) { return mean.high < 1; });
  return MeanRatio{geometric_mean(means), static_cast<int>(means.size()), least.value, most.value,
                   static_cast<int>(wins)};
}

void add_model(RowsOfRatios rows, PairMeans& means) {
  const auto keep_only = [&](const auto& is_kept) {
    for (std::vector<PairRatios>& row : rows) std::erase_if(row, std::not_fn(is_kept));
  };
  keep_only([](const PairRatios& ratios) { return ratios.model.has_value(); });
  const std::optional<MeanRatio> of_any = mean_over(rows, [](const PairRatios& ratios) {
    return geometric_mean({ratios.model->least, ratios.model->most});
  });
  if (!of_any) return;
  keep_only([](const PairRatios& ratios) { return ratios.held && ratios.wide; });
  const std::optional<MeanRatio> held = mean_over(rows, &PairRatios::held);
  const std::optional<MeanRatio> wide = mean_over(rows, &PairRatios::wide);
  means.model = held ? model_factor_of(held->mean, wide->mean) : model_factor_of(of_any->mean, {});
  means.model_rows = held ? held->rows : of_any->rows;
}

}  // namespace

std::vector<MeanRow> mean_rows_of(const std::vector<const Comparison*>& comparisons) {
  std::vector<MeanRow> rows;
  for (const Comparison* comparison : comparisons) {
    const auto belongs_with = [&](const Comparison* other) {
      return other->workload.algorithm == comparison->workload.algorithm ||
             run_the_same_code(*other, *comparison);
    };
    const auto found = std::ranges::find_if(
        rows, [&](const MeanRow& row) { return std::ranges::any_of(row, belongs_with); });
    (found == rows.end() ? rows.emplace_back() : *found).push_back(comparison);
  }
  return rows;
}

PairMeans means_of(Pairing pairing, const std::vector<MeanRow>& rows, const Results& results) {
  RowsOfRatios all;
  for (const MeanRow& row : rows) {
    all.emplace_back();
    for (const Comparison* comparison : row) {
      if (const auto ratios = ratios_of(pairing, *comparison, results)) all.back().push_back(*ratios);
    }
  }
  PairMeans means{.speed_up = mean_over(all, &PairRatios::speed_up),
                  .with_transfers = mean_over(all, &PairRatios::with_transfers),
                  .held = mean_over(all, &PairRatios::held),
                  .wide = mean_over(all, &PairRatios::wide)};
  add_model(std::move(all), means);
  return means;
}

}  // namespace gpuduel

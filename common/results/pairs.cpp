#include "results/pairs.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "results/analysis.hpp"

namespace gpuduel {
namespace {

/// An H100 takes about 4 µs to start a computation, and as long for each pass or launch that does nothing.
bool is_mostly_overhead(const Result& result) {
  constexpr double start_ms = 0.004;
  return result.dispatches > 0 &&
         result.compute.median < 1.5 * start_ms * (static_cast<double>(result.dispatches) + 1);
}

/// A shader's copy is bound by its writes, which are half of the bytes that it moves.
bool is_at_write_ceiling(const Result& shader, const Work& work, const std::optional<Ceilings>& ceilings) {
  if (!ceilings || !(ceilings->copy > 0)) return false;
  const double writing_ms = 1000 * work.bytes_written / (ceilings->copy / 2);
  return writing_ms >= 0.8 * shader.compute.median;
}

/// The same shaders on gl-wide, whether or not they ran there.
const Result* wide_twin_of(const Result& shader, const Comparison& comparison) {
  return comparison.find("gl-wide" + shader.variant.substr(shader.backend().size()));
}

std::optional<Estimate> wide_ratio(const Result& shader, const Result& kernel, const Comparison& comparison,
                                   const Results& results) {
  const Result* const wide = wide_twin_of(shader, comparison);
  if (!time_ratio(wide, &kernel) || !are_on_one_gpu(results, "gl-wide", "cuda")) return {};
  return estimate_of(wide->compute) / estimate_of(kernel.compute);
}

}  // namespace

std::string_view name_of(Pairing pairing) { return pairing == Pairing::tuned ? "tuned" : "textbook"; }

const Result* member_of(Pairing pairing, const Comparison& comparison, std::string_view backend) {
  // Where gl-wide declined GL's shaders, others must not stand in for them.
  const Result* const shader = backend == "gl-wide" ? member_of(pairing, comparison, "gl") : nullptr;
  if (const Result* const twin = shader != nullptr ? wide_twin_of(*shader, comparison) : nullptr)
    return twin->ran() ? twin : nullptr;
  if (pairing == Pairing::tuned || backend == "cpu" || backend == "peer")
    return comparison.representative(backend);
  const Result* const textbook = comparison.find(std::string(backend) + "/textbook");
  return textbook != nullptr && textbook->ran() ? textbook : nullptr;
}

std::string_view name_of(Bottleneck bottleneck) {
  return bottleneck == Bottleneck::write_ceiling ? "write ceiling" : "launch overhead";
}

std::optional<ModelFactor> model_factor_of(const std::optional<Estimate>& first,
                                           const std::optional<Estimate>& second) {
  std::vector<Estimate> estimates;
  if (first) estimates.push_back(*first);
  if (second) estimates.push_back(*second);
  if (estimates.empty()) return {};
  const auto [least, most] = std::ranges::minmax(estimates, {}, &Estimate::value);
  if (most.value > 1.1 * least.value) return ModelFactor{least, most};
  // The interval must still reach both estimates.
  Estimate mean = geometric_mean(estimates);
  mean.low = std::min(least.low, most.low);
  mean.high = std::max(least.high, most.high);
  return ModelFactor{mean, mean};
}

std::optional<PairRatios> ratios_of(Pairing pairing, const Comparison& comparison, const Results& results) {
  const Analysis analysis = analyse(comparison, results);
  const std::optional<SpeedUp>& split =
      pairing == Pairing::tuned ? analysis.speed_up : analysis.textbook_speed_up;
  if (!split) return {};
  const Result& shader = *member_of(pairing, comparison, "gl");
  const Result& kernel = *member_of(pairing, comparison, "cuda");
  PairRatios ratios{.speed_up = time_of(shader, false) / time_of(kernel, false),
                    .with_transfers = time_of(shader, true) / time_of(kernel, true),
                    .wide = wide_ratio(shader, kernel, comparison, results)};
  const Timing* const held = results.equal_share && split->programming_model ? held_timing(kernel) : nullptr;
  if (held != nullptr) ratios.held = estimate_of(shader.compute) / estimate_of(*held);

  if (is_at_write_ceiling(shader, comparison.workload.work, results.find("gl")->ceilings)) {
    ratios.bottleneck = Bottleneck::write_ceiling;
  } else if (is_mostly_overhead(shader) || is_mostly_overhead(kernel)) {
    ratios.bottleneck = Bottleneck::launch_overhead;
  } else if (held != nullptr) {
    ratios.model = model_factor_of(ratios.held, ratios.wide);
    ratios.hardware = estimate_of(*held) / estimate_of(kernel.compute);
  } else {
    // A split without a held run means that both sides had the whole GPU anyway.
    ratios.model = model_factor_of(split->programming_model ? std::optional(ratios.speed_up) : std::nullopt,
                                   ratios.wide);
  }
  return ratios;
}

}  // namespace gpuduel

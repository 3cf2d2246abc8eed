#include "results/estimate.hpp"

#include <cmath>

#include "results/statistics.hpp"

namespace gpuduel {
namespace {

Estimate with_transfer(const Estimate& time, double median, const std::vector<double>& samples) {
  const Estimate transfer = samples.empty() ? Estimate{median} : estimate_of(summarise_samples(samples));
  return {time.value + transfer.value, time.low + transfer.low, time.high + transfer.high,
          time.has_interval && transfer.has_interval};
}

}  // namespace

Estimate estimate_of(const Timing& timing) {
  return {timing.median, timing.low, timing.high, timing.samples.size() != 1};
}

Estimate time_of(const Result& result, bool with_transfers) {
  const Estimate compute = estimate_of(result.compute);
  if (!with_transfers || result.backend() == "cpu") return compute;
  return with_transfer(with_transfer(compute, result.upload_ms, result.upload_samples), result.download_ms,
                       result.download_samples);
}

Estimate operator/(const Estimate& above, const Estimate& below) {
  const double value = above.value / below.value;
  if (!above.has_interval || !below.has_interval || !(above.low > 0) || !(below.low > 0)) return {value};
  return {value, above.low / below.high, above.high / below.low, true};
}

Estimate geometric_mean(const std::vector<Estimate>& estimates) {
  const double weight = 1.0 / static_cast<double>(estimates.size());
  Estimate mean{.value = 1, .has_interval = true};
  for (const Estimate& each : estimates) {
    mean = {mean.value * std::pow(each.value, weight), mean.low * std::pow(each.low, weight),
            mean.high * std::pow(each.high, weight), mean.has_interval && each.has_interval};
  }
  return mean.has_interval ? mean : Estimate{mean.value};
}

}  // namespace gpuduel

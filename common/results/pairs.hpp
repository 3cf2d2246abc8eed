// What a GL variant and a CUDA variant show together: every ratio of their times, and how far it can be put
// down to the programming model.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "results/estimate.hpp"

namespace gpuduel {

/// Where a tuned variant did not run, its backend's fastest stands in.
enum class Pairing { textbook, tuned };
inline constexpr std::array pairings{Pairing::textbook, Pairing::tuned};

std::string_view name_of(Pairing pairing);

/// The result that stands for a backend, if it ran. The CPU and the libraries have one for both pairings.
const Result* member_of(Pairing pairing, const Comparison& comparison, std::string_view backend);

/// What sets a time, when it is neither the method nor the model.
enum class Bottleneck { write_ceiling, launch_overhead };

std::string_view name_of(Bottleneck bottleneck);

/// How many times as long the shaders' model takes as CUDA's, on equal hardware.
struct ModelFactor {
  /// The two estimates where they part. Otherwise both are the mean of those that there are.
  Estimate least;
  Estimate most;

  bool is_range() const { return least.value < most.value; }
};

/// Nothing if there is neither estimate.
std::optional<ModelFactor> model_factor_of(const std::optional<Estimate>& first,
                                           const std::optional<Estimate>& second);

/// Each ratio is the shaders' time over CUDA's, but for `hardware`.
struct PairRatios {
  Estimate speed_up;
  Estimate with_transfers;
  /// Fragment shaders over CUDA on as many multiprocessors. CUDA keeps its own, wider way to memory.
  std::optional<Estimate> held;
  /// The same shaders as compute dispatches over CUDA, both on the whole GPU.
  std::optional<Estimate> wide;
  /// With one, the speed-up is not split: the next two are unset.
  std::optional<Bottleneck> bottleneck;
  std::optional<ModelFactor> model;
  /// CUDA's time when held over its time on the whole GPU.
  std::optional<Estimate> hardware;
};

/// Nothing unless both variants passed, on one GPU.
std::optional<PairRatios> ratios_of(Pairing pairing, const Comparison& comparison, const Results& results);

}  // namespace gpuduel

#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <gpuduel/backend.hpp>

#include "compare/timing.hpp"

namespace gpuduel::viewer {

/// What one pane runs. Each side keeps its own state, so a fault in one is never copied to the other.
struct Side {
  /// Prepares the variant for this input, and computes it once untimed, since drivers compile on first use.
  /// After a failure the old run is still there.
  void start(const std::any& input) {
    Run next = backend.prepare(variant.algorithm, input, variant.name);
    next.upload(input);
    next.compute();
    run.emplace(std::move(next));
    recent_milliseconds.clear();
  }

  /// Computes, and notes the time that each of its `steps` took.
  void compute(int steps = 1) {
    constexpr std::size_t most_kept = 15;
    const Stopwatch wall_clock;
    const std::optional<double> by_device = run->timed_compute();
    if (steps == 0) return;
    if (recent_milliseconds.size() == most_kept) recent_milliseconds.erase(recent_milliseconds.begin());
    recent_milliseconds.push_back(by_device.value_or(wall_clock.milliseconds()) / steps);
  }

  std::optional<double> milliseconds_per_step() const {
    if (recent_milliseconds.empty()) return {};
    return summarise_samples(recent_milliseconds).median;
  }

  std::shared_ptr<DeviceArray> array(const std::string& name, Role role) const {
    const std::vector<std::shared_ptr<DeviceArray>> arrays = run->workspace().arrays();
    const auto found = std::ranges::find_if(
        arrays, [&](const auto& array) { return array->info().name == name && array->info().role == role; });
    if (found == arrays.end()) throw Unsupported(variant.id() + " keeps no '" + name + "' on its device");
    return *found;
  }

  Backend backend;
  std::vector<Variant> variants;
  Variant variant;
  std::optional<Run> run;
  std::vector<double> recent_milliseconds;
};

/// OpenGL, then CUDA.
using Sides = std::array<Side, 2>;

}  // namespace gpuduel::viewer

// Checks variants against the CPU reference and times them, as `gpuduel compare` does. It prints nothing.
#pragma once

#include <any>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gpuduel/input_request.hpp>
#include <gpuduel/results.hpp>

namespace gpuduel {

class Registry;

/// Each member that has an option on the command line means what that option means.
struct CompareOptions {
  enum class Preset { quick, full, headline };

  /// Variants, such as "gl/textbook"; "gl" means "gl/tuned". With none, those of the preset.
  std::vector<std::string> on;
  /// Sizes and ranges, such as "100,2^10..2^20:4", or "auto".
  std::optional<std::string> sizes;
  Preset preset = Preset::quick;
  /// The most time for sampling each variant. Unset: 1000, or 30 for the quick preset of every algorithm.
  std::optional<double> budget_ms;
  /// Backends that must have a device. Any other that has none is skipped.
  std::vector<std::string> required;
  /// A GPU's number, or a part of its name.
  std::string device;
  /// Says that GL and CUDA are on one GPU although their UUIDs differ, as they do under WSL2.
  bool same_gpu = false;
  /// Keeps small pictures of the outputs, for a report.
  bool with_pictures = false;
  /// The words of the command that the results name as their origin.
  std::vector<std::string> command;

  // Callbacks run on the calling thread, and may be empty. One that throws ends the comparison.

  /// Between samples too, so it should be quick.
  std::function<void(double fraction_done, const std::string& activity)> on_progress;
  /// What was read from a file, and what had to be left out.
  std::function<void(const std::string& note)> on_note;
  /// The results so far: once the devices are measured, and again after each comparison.
  std::function<void(const Results& so_far)> on_results;

  /// The fewest samples of each variant, whatever the budget.
  std::optional<int> min_samples;
  Cache cache = Cache::cold;
  /// Compares only this shard's part of the inputs.
  std::optional<Shard> shard;
};

/// Compares on files or generated inputs; with no algorithm in `inputs`, on those of every algorithm. Its
/// pattern and each of its options may be a list, such as "10,100".
///
/// A variant that is wrong or fails throws nothing: its Result says so. A bad request throws InputError
/// before any input is generated, and a missing `required` backend or `device` throws DeviceError.
Results compare(const Registry& registry, const InputRequest& inputs, const CompareOptions& options = {});

/// Compares on an input that you have in memory.
Results compare(const Registry& registry, std::string_view algorithm, const std::any& input,
                const CompareOptions& options = {});

template <class A>
Results compare(const Registry& registry, const typename A::Input& input,
                const CompareOptions& options = {}) {
  return compare(registry, A::name, std::any(input), options);
}

}  // namespace gpuduel

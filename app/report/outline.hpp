// What a report is about, in reading order, whatever its format.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/analysis.hpp"

namespace gpuduel::app::report {

/// One result file.
struct Origin {
  const Results* results = nullptr;
  std::string file;
  std::string card;
  /// What tells it from the other files: the card, the file's name or both. Empty if it is alone.
  std::string label;
};

/// One sweep of one file. Most sweeps have a single size.
struct Entry {
  Origin origin;
  Sweep sweep;
  /// Stands for the sweep: the largest of the sizes at which the most backends ran.
  const Comparison* main = nullptr;
  /// The origin and the settings, as far as they tell it from the algorithm's other entries.
  std::string detail;

  const std::string& algorithm() const { return main->workload.algorithm; }
  /// Such as "heat 8192², steps 8".
  std::string title() const;
};

using Entries = std::span<const Entry>;

/// It points into the results.
struct Outline {
  std::vector<Origin> origins;
  /// By algorithm, and then with the same work on different cards side by side.
  std::vector<Entry> entries;

  /// The entries of each algorithm.
  std::vector<Entries> chapters() const;
};

/// `files` has the name of each of `all`, or is empty.
Outline outline_of(const std::vector<Results>& all, const std::vector<std::string>& files);

/// Its files, and those of its settings that tell it from the other workloads of its algorithm.
std::string detail_of(const Workload& workload, const std::vector<const Workload*>& others);

/// A champion that may be plotted: wrong results have no speed.
const Result* timed_champion(const Comparison& comparison, const std::string& backend);

/// The variant's run on an equal share of the GPU, if it had one and was right.
const Timing* held_timing(const Result& result);

/// "8192x8192" as "8192²", and "268435456" as "2²⁸".
std::string size_text(const std::string& size);

/// Such as "6.31×".
std::string factor_text(double factor);

/// With an SI prefix, as in "1.84 T", which a unit may follow.
std::string prefixed(double number);

/// Such as "10k".
std::string count_text(double count);

/// Leaves out the empty parts.
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// Unless it is there already.
void add_once(std::vector<std::string>& list, const std::string& item);

}  // namespace gpuduel::app::report

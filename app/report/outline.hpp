// What a report is about, in reading order, whatever its format.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/analysis.hpp"
#include "results/scaling.hpp"
#include "results/wording.hpp"

namespace gpuduel::app::report {

/// One result file.
struct Origin {
  const Results* results = nullptr;
  std::string file;
  std::string card;
  /// What tells it from the other files: the card, the file's name or both. Empty if it is alone.
  std::string label;
};

/// One series of sizes from one file. Most have a single size.
struct Entry {
  Origin origin;
  SizeSeries series;
  /// Stands for the series: the largest of the sizes at which the most backends ran.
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

/// "8192x8192" as "8192²", and "268435456" as "2²⁸".
std::string size_text(const std::string& size);

/// Such as "6.31×".
std::string factor_text(double factor);

/// With an SI prefix, as in "1.84 T", which a unit may follow.
std::string prefixed(double number);

/// Such as "10k".
std::string count_text(double count);

}  // namespace gpuduel::app::report

// What a report is about, in reading order, whatever its format.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/analysis.hpp"
#include "results/ratio_wording.hpp"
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

/// What the options of `report` choose.
struct View {
  std::vector<Pairing> pairings{Pairing::textbook, Pairing::tuned};
  bool with_transfers = false;
  /// What series run along: "size", "pattern" or an option.
  std::string axis = "size";

  /// With one pairing, only its variants, the libraries and the CPU.
  bool shows(const Result& result, const Comparison& comparison) const;
};

/// One series from one file. Most have a single comparison.
struct Entry {
  Origin origin;
  View view;
  /// The view's, or "size" where the work was not swept along that.
  std::string axis;
  Series series;
  /// Stands for the series.
  const Comparison* main = nullptr;
  /// The origin and the settings, as far as they tell `main` from the algorithm's other comparisons.
  std::string detail;
  /// Like title(), without what varies along the series.
  std::string series_title;

  /// Its size, or its value of the option.
  std::string point_name(const Comparison& comparison) const;
  const std::string& algorithm() const { return main->workload.algorithm; }
  /// Such as "heat 8192², steps 8".
  std::string title() const;
};

using Entries = std::span<const Entry>;

/// It points into the results.
struct Outline {
  std::vector<Origin> origins;
  View view;
  /// By algorithm, and then with the same work on different cards side by side.
  std::vector<Entry> entries;

  /// The entries of each algorithm.
  std::vector<Entries> chapters() const;
};

/// `files` has the name of each of `all`, or is empty. Throws InputError if nothing was swept along the
/// view's axis.
Outline outline_of(const std::vector<Results>& all, const std::vector<std::string>& files,
                   const View& view = {});

/// "8192x8192" as "8192²", and "268435456" as "2²⁸".
std::string size_text(const std::string& size);

/// With an SI prefix, as in "1.84 T", which a unit may follow.
std::string prefixed(double number);

/// Such as "10k".
std::string count_text(double count);

}  // namespace gpuduel::app::report

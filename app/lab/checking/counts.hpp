// What the simulator counts in a student's kernels, and in the solution's for comparison.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/description.hpp"
#include "user_code/findings.hpp"

namespace gpuduel::lab {

/// Sums over the launches for one input.
struct Counts {
  std::string size;
  /// By the names that JSON files give them, such as "global_load_sectors". Empty if nothing was counted.
  std::map<std::string, double> values;
  /// Tells which line moves the most data in vain, if any does.
  std::string worst_line;
};

/// By the part, such as "heat/cuda".
using CountsByPart = std::map<std::string, Counts>;

/// Those of a Counts, which a test may limit.
std::vector<std::string_view> count_names();

/// Such as "global load sectors".
std::string in_words(std::string count_name);

/// The line, or else the kernel, that does most to take a count past its limit, as a sentence. The line is
/// quoted from `work`. Empty when none stands out.
std::string costliest_place(const std::vector<simulator::LaunchCounts>& launches, const Limit& limit,
                            const Files& work);

Counts sum_launches(const std::vector<simulator::LaunchCounts>& launches, std::string size);

/// `solution` may be empty, and is left out if it is for another size.
std::string counts_text(const Counts& yours, const Counts& solution);

/// Holds the solution's counts in a copy of a lab that has no solution.
inline constexpr const char* counts_file = "counts.json";

std::string counts_json(const CountsByPart& counts);

/// Empty if the folder has no such file, or a damaged one: no verdict depends on it.
CountsByPart read_counts(const fs::path& lab_folder);

}  // namespace gpuduel::lab

// What results say when they are put together: who is faster, why, and from what size on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpuduel/results.hpp>

namespace gpuduel {

/// Not by the arguments, which also name the device and may spell one size in two ways.
bool is_same_work(const Workload& first, const Workload& second);

/// The `tuned` result of a backend if it ran, else its fastest. Null if none ran.
const Result* champion(const Comparison& comparison, const std::string& backend);

/// Any variant's fault, or else the loosest rule among the champions of GL and CUDA. Nothing if none ran.
std::optional<Status> verdict_of(const Comparison& comparison);

struct Tally {
  /// Without the reference, whose agreeing with itself shows nothing.
  int passed = 0;
  /// Different or failed.
  int wrong = 0;
  int skipped = 0;
};

Tally tally_of(const Results& results);

/// The first median over the second. Nothing unless both passed: wrong results have no speed.
std::optional<double> time_ratio(const Result* slower, const Result* faster);

/// GL's time over CUDA's, for two variants on the same GPU.
struct SpeedUp {
  double total = 0;
  /// total = programming_model x hardware_share. Unset when the GPU is shared unequally and CUDA was not
  /// held.
  std::optional<double> programming_model;
  std::optional<double> hardware_share;
};

struct Attribution {
  /// Of the two champions.
  std::optional<SpeedUp> tuned;
  std::optional<SpeedUp> textbook;
  /// Such as "gl/textbook over cuda/tuned", where `tuned` is not of two tuned variants. Otherwise empty.
  std::string stand_ins;
};

/// Both are unset unless GL and CUDA ran on one GPU.
Attribution attribute(const Comparison& comparison, const Results& results);

/// The comparisons of one algorithm that differ only in size, smallest first. They point into the results.
using Sweep = std::vector<const Comparison*>;

/// Every comparison is in exactly one, in the order of their first appearance.
std::vector<Sweep> sweeps_of(const Results& results);

/// The number of values in the inputs, which orders a sweep and is its horizontal axis.
double input_values(const Workload& workload);

/// Where a backend's champion overtakes the CPU reference and stays ahead.
struct Overtaking {
  /// The first measured size from which it is ahead. Empty if it is behind at the largest.
  std::string from_size;
  /// The measured size before that one. Empty if it is ahead from the smallest.
  std::string behind_at;
};

struct Crossover {
  std::string backend;
  Overtaking compute_alone;
  Overtaking with_transfers;
};

/// One for each backend but the CPU's that passed beside the reference at two sizes or more.
std::vector<Crossover> crossovers_of(const Sweep& sweep);

/// Such as "between 4096 and 8192", "already at 1024" or "not up to 65536".
std::string describe(const Overtaking& overtaking);

}  // namespace gpuduel

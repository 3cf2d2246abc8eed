// What became of a student's work, and its forms as text and as JSON.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/checking/counts.hpp"

namespace gpuduel::lab {

struct TestResult {
  /// Such as "heat/gl/edges".
  std::string name;
  double points = 0;
  bool passed = false;
  /// For the student.
  std::string output;
  /// The failure does not depend on the input, so the part's other tests have the same.
  bool is_in_source = false;
  /// Of the failure. Empty when no size is to blame.
  std::string size;
  /// Students do not have it, and must not learn how it went before their grades are out.
  bool is_hidden = false;
};

/// One task on one side.
struct PartResult {
  /// Such as "heat/gl".
  std::string name;
  std::string backend;
  std::string device;
  std::vector<TestResult> tests;
  /// On a GPU, once the tests pass: milliseconds for "yours", "textbook" and "tuned", at `timed_size`.
  std::map<std::string, double> times;
  std::string timed_size;
  /// Why there are no times, though there is a GPU.
  std::string timing_problem;
  /// On the simulator, once the tests pass.
  Counts counts;
  Counts solution_counts;
  /// The simulator's remarks, which cost no points.
  std::string notes;

  bool passed() const;
};

using Results = std::vector<PartResult>;

struct Score {
  double earned = 0;
  double possible = 0;
  int passed_tests = 0;
  int tests = 0;
};

/// Without the hidden tests.
Results shown_results(Results results);

Score score_of(const Results& results);

/// Explains only the first failure, unless `in_full`.
std::string part_text(const PartResult& part, bool in_full);
std::string score_text(const Results& results);

/// Gradescope's results.json. `extra` goes into its "extra_data", beside the parts.
std::string results_json(const Results& results, const std::string& remarks,
                         const std::map<std::string, std::string>& extra);

}  // namespace gpuduel::lab

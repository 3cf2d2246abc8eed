// Puts a student's work through a lab's tests. The work runs in a child process; the verdict is given here.
#pragma once

#include "lab/checking/module.hpp"
#include "lab/checking/results.hpp"

namespace gpuduel::lab {

struct TestSettings {
  const Registry& registry;
  const Lab& lab;
  std::uint64_t seed = 0;
  /// Keeps compiled modules.
  fs::path cache;
  /// Gets the difference pictures, which feedback names by `pictures_as_shown`. Empty means none.
  fs::path pictures;
  fs::path pictures_as_shown;
  /// What a failure's command to replay it starts with.
  std::string replay;

  /// Only the tests whose names start with this whole part, such as "heat" or "heat/gl/edges".
  std::string only;
  /// In place of the tests' own sizes.
  std::string size;
  /// A part whose values are right is then timed if it runs on a GPU, or counted if it runs on the simulator.
  bool is_timed = false;
  bool is_counted = false;
  CountsByPart solution_counts;
  /// Keeps the lab's compiled problem.cpp, which is the same for every student. Empty means `cache`.
  fs::path problem_cache;
};

/// One result for each task. Throws InputError for a fault of the lab's and DeviceError for the machine's.
Results run_tests(const TestSettings& settings, const Target& target, const Files& work);

/// Builds and runs the solution's kernels. For a lab with no solution, reads the counts that came with it.
CountsByPart count_solution(const Registry& registry, const Lab& lab);

/// Such as "heat/gl/edges", in the order in which they run.
std::vector<std::string> test_names(const Lab& lab, const std::vector<Target>& targets);

/// The file that gets a test's difference picture.
std::string picture_name(std::string test);

/// Whether `only`, as in a TestSettings, takes in this test.
bool selects(const std::string& only, const std::string& test);

}  // namespace gpuduel::lab

// A lab: a folder of data that lab.json describes. docs/writing-a-lab.md defines the format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpuduel/registry.hpp>

#include "lab/files.hpp"

namespace gpuduel::lab {

/// A bound on GL's passes, or on one of the simulator's counts.
struct Limit {
  std::string count;
  double bound = 0;
  bool is_minimum = false;

  /// "gl" or "cuda".
  std::string_view side() const { return count == "passes" ? "gl" : "cuda"; }
};

/// Inputs of one kind at several sizes. They run in one child process, and earn their points together.
struct Test {
  std::string name;
  double points = 1;
  /// Smallest first. One empty size when the inputs come from files.
  std::vector<std::string> sizes;
  std::string pattern;
  std::map<std::string, std::string> options;
  /// If not 0, generated values are multiplied by it and rounded down, so that any order of sums is exact.
  double whole_numbers = 0;
  double tolerance = 0;
  /// Adds this share of the expected value's size to the tolerance.
  double relative_tolerance = 0;
  /// Files in the lab's folder, by the input that each holds.
  std::map<std::string, std::string> inputs;
  /// They apply at the largest size.
  std::vector<Limit> limits;
  /// Students' copies of the lab lack it.
  bool is_hidden = false;

  /// A test with limits is only for the sides that they apply to.
  bool runs_on(std::string_view side) const;
};

/// One problem, to be written once with shaders and once with kernels.
struct Task {
  std::string name;
  /// Empty when the lab's problem.cpp gives the inputs and the reference.
  std::string algorithm;
  ElementType type = ElementType::f32;
  std::map<std::string, std::string> options;
  /// Those that are checked, in that order. Empty means all.
  std::vector<std::string> outputs;
  /// What feedback calls an output, where the handout has another word for it than the algorithm.
  std::map<std::string, std::string> shown_as;
  /// The hidden ones are last, and are not all.
  std::vector<Test> tests;
  /// Large enough for its time on a GPU to mean something.
  std::optional<Test> timed;
};

inline constexpr const char* problem_file = "problem.cpp";

struct Lab {
  std::string name;
  std::string title;
  /// What a student edits and hands in.
  std::vector<std::string> student_files;
  std::vector<Task> tasks;
  int seconds = 5;
  int megabytes = 512;

  fs::path folder;
  Files files;
};

/// Throws InputError, naming the place in lab.json.
Lab read_lab(const fs::path& folder);

/// Also checks the tasks against the registry. `name` is a lab's folder, or else a stock lab.
Lab open_lab(const Registry& registry, const std::string& name);

/// All but the solution, the hidden tests, their hints, and the files that only they read.
Files files_for_students(const Lab& lab);

/// Whether a lab, a task, a test or a file may be called so.
bool is_plain_name(const std::string& name);

std::vector<fs::path> stock_lab_folders();

}  // namespace gpuduel::lab

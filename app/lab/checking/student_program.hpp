// A student's work on one side of a lab, compiled and ready to run.
#pragma once

#include "lab/checking/module.hpp"
#include "lab/checking/test_case.hpp"
#include "lab/exchange.hpp"
#include "user_code/findings.hpp"

namespace gpuduel::lab {

struct Failure {
  std::string size;
  std::string text;
  /// It does not depend on the input.
  bool is_in_source = false;
  bool is_out_of_time = false;
};

struct Outcome {
  /// The first.
  std::optional<Failure> failure;
  /// Those before the failure.
  std::vector<std::string> passing_sizes;
  /// Of the last grid that was wrong, since a larger one shows the pattern better.
  std::optional<Picture> picture;
  std::string picture_size;
  Reply last;
  /// The simulator's remarks on code that is allowed, but risky.
  std::string notes;
  /// What passing does not show, such as that zeros would have passed too.
  std::string caveat;
  /// Of the last case, if they were asked for.
  std::vector<simulator::LaunchCounts> launches;
};

/// What a run finds out, besides whether the outputs are right and the simulator sees a fault.
enum class Measure { nothing, time, counts };

class StudentProgram {
 public:
  StudentProgram(const Lab& lab, const Target& target, const Files& work, const fs::path& cache);

  /// All of them in one fresh worker. Throws InputError for a fault of the lab's, and DeviceError for the
  /// machine's.
  Outcome run(const std::vector<TestCase>& cases, Measure measure = Measure::nothing);

  const Target& target() const { return target_; }

  // For OpenGL, these are known once a worker has run.
  const std::string& device() const { return device_.name; }
  bool is_on_gpu() const { return device_.is_gpu; }

 private:
  /// `model` has all that the cases' own requests lack.
  Outcome run_worker(const std::vector<TestCase>& cases, const Module& module, const Request& model,
                     int seconds);
  void judge(const TestCase& test_case, const Reply& reply, Outcome& outcome) const;

  const Lab& lab_;
  const Target& target_;
  ModuleSources sources_;
  Module module_;
  std::optional<Module> uninstrumented_;
  Files shaders_;
  OpenedDevice device_;
};

}  // namespace gpuduel::lab

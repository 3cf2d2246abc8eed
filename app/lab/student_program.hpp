// A student's work on one side of a lab, compiled and ready to run.
#pragma once

#include "lab/exchange.hpp"
#include "lab/module.hpp"
#include "lab/test_case.hpp"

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
};

class StudentProgram {
 public:
  StudentProgram(const Lab& lab, const Target& target, const Files& work, const fs::path& cache);

  /// All of them in one fresh worker. Throws InputError for a fault of the lab's, and DeviceError for the
  /// machine's.
  Outcome run(const std::vector<TestCase>& cases, bool is_timed);

  /// Only the simulator can tell.
  bool depends_on_thread_order(const TestCase& test_case) const;

  const Target& target() const { return target_; }

  // For OpenGL, these are known once a worker has run.
  const std::string& device() const { return device_.name; }
  bool is_on_gpu() const { return device_.is_gpu; }

 private:
  const Lab& lab_;
  const Target& target_;
  Module module_;
  Files shaders_;
  OpenedDevice device_;
};

}  // namespace gpuduel::lab

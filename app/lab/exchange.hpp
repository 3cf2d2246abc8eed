// What the checker and its worker tell each other, through files in the worker's folder. The worker that
// runs a student's code never sees a seed or an expected value.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include <gpuduel/lab/driver.hpp>

#include "lab/files.hpp"

namespace gpuduel::lab {

struct Request {
  std::string task;
  std::map<std::string, std::string> options;
  std::map<std::string, Table> inputs;
  Files shaders;
  bool is_timed = false;
  // For the simulator. The first request of a worker decides for all.
  bool is_checked = false;
  bool is_counted = false;
  bool uses_thrust = false;
  // For a lab's problem.cpp.
  std::vector<std::int64_t> size;
  std::string pattern;
  std::uint64_t seed = 0;
};

struct Reply {
  /// Only from a lab's problem.cpp.
  std::map<std::string, Table> inputs;
  std::map<std::string, Table> outputs;
  /// Why there are no outputs.
  std::string problem;
  /// The problem would be the same for any input, as a compile error is.
  bool is_in_source = false;
  /// The problem is the driver's, and so not the student's.
  bool is_labs_fault = false;
  long dispatches = 0;
  double milliseconds = 0;
  /// The simulator's, as JSON, if the request was checked.
  std::string findings;
};

/// The worker sends it once its device is open, and before any of the student's code has run.
struct OpenedDevice {
  std::string name;
  bool is_gpu = false;
};

/// The simulator keeps its findings in this file too, in case the worker crashes or hangs.
inline constexpr const char* report_file = "report.json";

/// Each kind of message is numbered from 0.
template <class Message>
void send(const std::string& folder, int number, const Message& message);

/// Nothing if it is absent or damaged.
template <class Message>
std::optional<Message> receive(const std::string& folder, int number);

/// What the sampler may spend on a student's work, and on each variant beside it.
inline constexpr double timing_budget_ms = 60;

}  // namespace gpuduel::lab

// The one model from which every table and result file is made; docs/results.md describes its JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gpuduel/contract.hpp>
#include <gpuduel/device.hpp>

#include "measuring/ceilings.hpp"
#include "measuring/timing.hpp"

namespace gpuduel {

enum class Status { identical, within_bound, consistent, differs, skipped, failed };

std::string_view name_of(Status status);
std::string_view name_of(DeviceKind kind);
std::string_view version();

/// What was computed. With a variant, it is a result's key.
struct Workload {
  std::string algorithm;
  std::string size;
  /// Of each input array.
  std::vector<Shape> shapes;
  ElementType type = ElementType::f32;
  Settings options;
  /// Empty when the input came from files.
  std::string pattern;
  std::uint64_t seed = 0;
  std::vector<std::string> files;
  std::vector<std::string> columns;
  Work work;
  /// What follows the algorithm's name in a command that makes this input again.
  std::vector<std::string> arguments;
};

struct Result {
  std::string variant;
  Status status = Status::skipped;
  /// Why it was skipped, failed or differs.
  std::string reason;
  std::vector<std::string> notes;
  bool is_checked_in_part = false;
  double prepare_ms = 0;
  double upload_ms = 0;
  Measurement compute;
  double download_ms = 0;
  /// Passes or launches in one computation.
  Index dispatches = 0;
  Index device_bytes = 0;
  std::optional<double> share_of_ceiling;

  std::string backend() const { return variant.substr(0, variant.find('/')); }
  bool passed() const { return status < Status::differs; }
  bool ran() const { return status <= Status::differs; }
};

struct Comparison {
  Workload workload;
  std::vector<Result> results;

  const Result* find(std::string_view variant) const;
};

struct BackendRecord {
  std::string name;
  std::optional<DeviceInfo> device;
  /// Why there is no device.
  std::string problem;
  std::optional<Ceilings> ceilings;
};

struct Results {
  /// The program's name, and the words after it.
  std::vector<std::string> command;
  std::vector<BackendRecord> backends;
  std::vector<Comparison> comparisons;

  const BackendRecord* find(std::string_view backend) const;
};

/// Why times on these two may not be divided, or nothing when both are the same physical GPU.
std::optional<std::string> reason_against_ratio(const BackendRecord& first, const BackendRecord& second);

std::string to_json(const std::vector<BackendRecord>& backends);
std::string to_json(const Results& results);

}  // namespace gpuduel

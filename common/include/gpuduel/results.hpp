// The one model from which every table and result file is made; docs/results.md describes its JSON.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gpuduel/contract.hpp>
#include <gpuduel/device.hpp>

#include "compare/ceilings.hpp"
#include "compare/timing.hpp"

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

/// A CUDA variant run again on as few multiprocessors as fragment shaders reach.
struct HeldRun {
  Status status = Status::skipped;
  std::string reason;
  Timing compute;
  /// Of the ceilings of those few multiprocessors.
  std::optional<double> share_of_ceiling;
};

struct Result {
  std::string variant;
  /// The method in one line, and the paths of its code in Results::sources, the shader or kernel first.
  std::string idea;
  std::vector<std::string> sources;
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
  /// The arrays fit in the GPU's last cache, so the time says little about its memory.
  bool fits_in_cache = false;
  bool was_throttled = false;
  std::optional<HeldRun> equal_share;

  std::string backend() const { return variant.substr(0, variant.find('/')); }
  bool passed() const { return status < Status::differs; }
  bool ran() const { return status <= Status::differs; }
};

/// Small pictures of two outputs, each the bytes of a PNG file.
struct OutputPictures {
  std::string gl_variant;
  std::string cuda_variant;
  std::string gl;
  std::string cuda;
  /// Black where the outputs agree. A pixel shows the worst of the values that it stands for.
  std::string difference;
  /// Over every value of the first output, not only those that the pictures show.
  Index differing_values = 0;
  double largest_difference = 0;
};

struct Comparison {
  Workload workload;
  std::vector<Result> results;
  std::optional<OutputPictures> pictures;

  const Result* find(std::string_view variant) const;
};

struct BackendRecord {
  std::string name;
  std::optional<DeviceInfo> device;
  /// Why there is no device.
  std::string problem;
  std::optional<Ceilings> ceilings;
};

/// Found when the ceilings show that fragment shaders reach only a part of the GPU that CUDA has.
struct EqualShare {
  /// How many multiprocessors the fragment shaders' arithmetic is worth, and how many there are.
  int gl_multiprocessors = 0;
  int all_multiprocessors = 0;
  /// How many CUDA was held to. 0 when it could not be, and then `problem` says why.
  int held_multiprocessors = 0;
  std::string problem;
  std::optional<Ceilings> ceilings;
};

struct Provenance {
  std::string version;
  std::string compiler;
  /// Empty in a build without nvcc.
  std::string cuda_compiler;
  std::string flags;
  std::string system;
  /// When the run began, in UTC.
  std::string date;
  /// As a shell would take it.
  std::string command;
};

/// Of this build, on this machine, now.
Provenance provenance_of(const std::vector<std::string>& command);

/// One run of `compare` on one machine.
struct Results {
  Provenance provenance;
  /// False when the run was interrupted, or is still going.
  bool is_complete = true;
  std::vector<BackendRecord> backends;
  std::optional<EqualShare> equal_share;
  std::vector<Comparison> comparisons;
  /// The code that was measured, by path.
  std::map<std::string, std::string> sources;

  const BackendRecord* find(std::string_view backend) const;
};

/// Why times on these two may not be divided, or nothing when both are the same physical GPU.
std::optional<std::string> reason_against_ratio(const BackendRecord& first, const BackendRecord& second);

/// Raised only when a field changes its meaning; new fields need no new format.
inline constexpr unsigned results_format = 1;

std::string to_json(const std::vector<BackendRecord>& backends);
std::string to_json(const Results& results);

/// Throws InputError, naming the file and the place, if it is damaged or of a newer format.
Results read_results(const std::string& path);
Results parse_results(std::string_view text, const std::string& name);

}  // namespace gpuduel

// What a comparison found: the model from which every table and result file is made, and its analysis.
// docs/results.md describes the JSON.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gpuduel/contract.hpp>
#include <gpuduel/device.hpp>

namespace gpuduel {

/// The first three are passes, from the strictest rule to the loosest.
enum class Status { identical, within_bound, consistent, differs, skipped, failed };

std::string_view name_of(Status status);
std::string_view name_of(DeviceKind kind);

/// Of this library, such as "1.0.0".
std::string_view version();

/// What was computed. With a variant, it is a result's key.
struct Workload {
  std::string algorithm;
  std::string size;
  /// Of each input array.
  std::vector<Shape> shapes;
  ElementType type = ElementType::f32;
  Settings options;
  /// Empty unless the input was generated.
  std::string pattern;
  std::uint64_t seed = 0;
  std::vector<std::string> files;
  std::vector<std::string> columns;
  Work work;
  /// What follows the algorithm's name in a command that makes this input again. Empty for an input that
  /// was given in memory.
  std::vector<std::string> arguments;
  /// The variant by which the others were judged. Empty if that was the reference.
  std::string truth;

  bool is_generated() const { return !pattern.empty(); }
};

/// Milliseconds. `low` and `high` are the median's 95% interval; with under six samples, their range.
struct Timing {
  double median = 0;
  double low = 0;
  double high = 0;
  std::vector<double> samples;
};

/// The most that a backend was seen to do in a second.
struct Ceilings {
  /// Bytes.
  double read = 0;
  /// Bytes read plus bytes written.
  double copy = 0;
  /// Values written to scattered places.
  double scatter = 0;
  /// Float operations, counting a multiply-add as two.
  double arithmetic = 0;
};

/// A CUDA variant run again on as few multiprocessors as fragment shaders reach.
struct HeldRun {
  Status status = Status::skipped;
  std::string reason;
  Timing compute;
  /// Of the ceilings of those few multiprocessors.
  std::optional<double> share_of_ceiling;
};

/// One variant on one workload.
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
  Timing compute;
  /// By the device's own timer, and not by the wall clock.
  bool is_timed_by_device = false;
  double download_ms = 0;
  /// Passes or launches in one computation.
  Index dispatches = 0;
  Index device_bytes = 0;
  /// The time of the least work at the backend's ceilings, over the median.
  std::optional<double> share_of_ceiling;
  /// The arrays fit in the GPU's last cache, so the time says little about its memory.
  bool fits_in_cache = false;
  bool was_throttled = false;
  std::optional<HeldRun> equal_share;
  /// The edges of a graph, or entries of a matrix, that one computation covers.
  std::optional<double> edges;
  /// The milliseconds of which upload_ms and download_ms are the medians. Release 1.0 did not keep them.
  std::vector<double> upload_samples;
  std::vector<double> download_samples;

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

/// Every variant on one workload.
struct Comparison {
  Workload workload;
  std::vector<Result> results;
  std::optional<OutputPictures> pictures;

  /// Null if the variant, such as "gl/tuned", did not take part.
  const Result* find(std::string_view variant) const;
  /// The result that stands for a backend: its `tuned` variant if that ran, else its fastest, else null.
  const Result* representative(std::string_view backend) const;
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

/// What is in the caches when a sample starts: nothing of the job's, or what the sample before left.
enum class Cache { cold, warm };

std::string_view name_of(Cache cache);

/// One of `count` runs that share out a list of work between them.
struct Shard {
  /// From 1.
  int number = 1;
  int count = 1;

  /// Whether the item at this place in the list, counted from 0, falls to it.
  bool has(Index place) const { return place % count == number - 1; }
};

/// One run of `compare` on one machine.
struct Results {
  Provenance provenance;
  /// False when the run was interrupted, or is still going.
  bool is_complete = true;
  /// The user said that GL and CUDA were on one GPU, whatever their UUIDs.
  bool is_same_gpu_declared = false;
  std::vector<BackendRecord> backends;
  std::optional<EqualShare> equal_share;
  std::vector<Comparison> comparisons;
  /// The code that was measured, by path.
  std::map<std::string, std::string> sources;
  Cache cache = Cache::cold;
  /// As asked for. Each Timing has the samples that were taken.
  std::optional<int> min_samples;
  std::optional<Shard> shard;
  /// A digest of the whole list of inputs and variants, by which the shards of one run are known.
  std::string shard_plan;
  /// Of results that were merged from shards: those that were not among them.
  std::vector<Shard> missing_shards;

  const BackendRecord* find(std::string_view backend) const;
};

/// GL's time over CUDA's, for two variants on the same GPU.
struct SpeedUp {
  double total = 0;
  /// total = programming_model x hardware_share. The first is GL's time over CUDA's on as many
  /// multiprocessors, so it includes whatever else the two do not share, such as their ways to memory.
  /// Unset when it is unknown how the two sides' hardware compares, or when it is unequal and CUDA was not
  /// held.
  std::optional<double> programming_model;
  std::optional<double> hardware_share;
};

/// What one comparison shows. A ratio is set only if both of its variants passed, on one GPU.
struct Analysis {
  /// `differs` or `failed` if any variant did. Otherwise the loosest rule by which the representatives of GL
  /// and CUDA passed, or with neither, those of the other backends. Unset if only the reference ran.
  std::optional<Status> verdict;
  /// Between the representatives of GL and CUDA.
  std::optional<SpeedUp> speed_up;
  /// Such as "gl/textbook over cuda/tuned", where `speed_up` is not of two tuned variants. Otherwise empty.
  std::string stand_ins;
  std::optional<SpeedUp> textbook_speed_up;
  /// The time of CUB or cuBLAS over that of CUDA's representative.
  std::optional<double> peer_over_cuda;

  /// Something was compared with the reference, and nothing was wrong.
  bool ok() const { return verdict && *verdict < Status::differs; }
};

/// `comparison` is one of those in `results`.
Analysis analyse(const Comparison& comparison, const Results& results);

/// The text of a result file.
std::string to_json(const Results& results);

/// The file appears whole or not at all. Throws InputError.
void write_results(const std::string& path, const Results& results);

/// Throws InputError, naming the file and the place, if it is damaged or of a newer format.
Results read_results(const std::string& path);

}  // namespace gpuduel

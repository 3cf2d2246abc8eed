// A result file back into the model. Unknown fields are ignored, and so are those that follow from the rest.
#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "core/shard.hpp"
#include "formats/images/images.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/encoding.hpp"
#include "formats/text/json_field.hpp"
#include "results/analysis.hpp"
#include "results/json.hpp"

namespace gpuduel {
namespace {

using formats::JsonField;

/// The inverse of name_of, for an enumeration that ends with `last`.
template <class Enum>
Enum named_value(const JsonField& field, Enum last) {
  const auto name = field.as<std::string>();
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (name_of(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
  }
  field.fail("cannot be " + formats::excerpt(name));
}

std::optional<Ceilings> ceilings_in(const JsonField& owner) {
  const std::optional<JsonField> json = owner.find("ceilings");
  if (!json) return {};
  return Ceilings{.read = (*json)["read_bytes_per_s"].as<double>(),
                  .copy = (*json)["copy_bytes_per_s"].as<double>(),
                  .scatter = (*json)["scatter_values_per_s"].as<double>(),
                  .arithmetic = (*json)["arithmetic_operations_per_s"].as<double>()};
}

BackendRecord backend_of(const JsonField& json) {
  BackendRecord record{.name = json["name"].as<std::string>(), .ceilings = ceilings_in(json)};
  json.read_optional("problem", record.problem);
  if (!json["available"].as<bool>()) return record;
  DeviceInfo device{.name = json["device"].as<std::string>(),
                    .kind = named_value(json["kind"], DeviceKind::simulator)};
  json.read_optional("driver", device.driver);
  json.read_optional("uuid", device.uuid);
  json.read_optional("multiprocessors", device.multiprocessors);
  json.read_optional("cache_bytes", device.cache_bytes);
  json.read_optional("memory_bytes", device.memory_bytes);
  record.device = std::move(device);
  return record;
}

EqualShare equal_share_of(const JsonField& json) {
  EqualShare share{.gl_multiprocessors = json["gl_multiprocessors"].as<int>(),
                   .all_multiprocessors = json["all_multiprocessors"].as<int>(),
                   .held_multiprocessors = json["held_multiprocessors"].as<int>(),
                   .ceilings = ceilings_in(json)};
  json.read_optional("problem", share.problem);
  return share;
}

Shard shard_of(const JsonField& json) {
  const Shard shard{.number = json["number"].as<int>(), .count = json["count"].as<int>()};
  if (shard.number < 1 || shard.number > shard.count || shard.count > most_shards)
    json.fail(fmt::format("must have 1 <= number <= count <= {}", most_shards));
  return shard;
}

void read_machine(const JsonField& json, Results& results) {
  Provenance& provenance = results.provenance;
  json.read_optional("version", provenance.version);
  json.read_optional("compiler", provenance.compiler);
  json.read_optional("cuda_compiler", provenance.cuda_compiler);
  json.read_optional("flags", provenance.flags);
  json.read_optional("system", provenance.system);
  json.read_optional("date", provenance.date);
  json.read_optional("command", provenance.command);
  json.read_optional("same_gpu_declared", results.is_same_gpu_declared);
  json.read_optional("min_samples", results.min_samples);
  if (const auto cache = json.find("cache")) results.cache = named_value(*cache, Cache::warm);
  if (const auto shard = json.find("shard")) {
    results.shard = shard_of(*shard);
    shard->read_optional("plan", results.shard_plan);
  }
  if (const auto missing = json.find("missing_shards")) {
    for (const JsonField& shard : missing->items()) results.missing_shards.push_back(shard_of(shard));
  }
  if (const auto backends = json.find("backends")) {
    for (const JsonField& backend : backends->items()) results.backends.push_back(backend_of(backend));
  }
  if (const auto share = json.find("equal_share")) results.equal_share = equal_share_of(*share);
}

Timing timing_of(const JsonField& json) {
  Timing timing{.median = json["median"].as<double>(),
                .low = json["low"].as<double>(),
                .high = json["high"].as<double>()};
  json.read_optional("samples", timing.samples);
  if (timing.low > timing.median || timing.median > timing.high) json.fail("must have low <= median <= high");
  return timing;
}

Workload workload_of(const JsonField& json) {
  Workload workload{.algorithm = json["algorithm"].as<std::string>(), .size = json["size"].as<std::string>()};
  json.read_optional("shapes", workload.shapes);
  if (const auto type = json.find("type")) workload.type = named_value(*type, ElementType::u64);
  json.read_optional("options", workload.options);
  json.read_optional("pattern", workload.pattern);
  json.read_optional("seed", workload.seed);
  json.read_optional("files", workload.files);
  json.read_optional("columns", workload.columns);
  json.read_optional("arguments", workload.arguments);
  json.read_optional("truth", workload.truth);
  if (const auto work = json.find("work")) {
    work->read_optional("bytes_read", workload.work.bytes_read);
    work->read_optional("bytes_written", workload.work.bytes_written);
    work->read_optional("operations", workload.work.operations);
  }
  return workload;
}

HeldRun held_run_of(const JsonField& json) {
  HeldRun held{.status = named_value(json["status"], Status::failed),
               .compute = timing_of(json["compute_ms"])};
  json.read_optional("reason", held.reason);
  json.read_optional("share_of_ceiling", held.share_of_ceiling);
  return held;
}

bool says(const JsonField& json, const std::string& key, std::string_view word) {
  const std::optional<JsonField> member = json.find(key);
  return member && member->as<std::string>() == word;
}

Result result_of(const JsonField& json) {
  Result result{.variant = json["variant"].as<std::string>(),
                .status = named_value(json["status"], Status::failed),
                .is_checked_in_part = says(json, "checked", "part"),
                .compute = timing_of(json["compute_ms"]),
                .is_timed_by_device = says(json, "timer", "device")};
  json.read_optional("idea", result.idea);
  json.read_optional("sources", result.sources);
  json.read_optional("reason", result.reason);
  json.read_optional("notes", result.notes);
  json.read_optional("prepare_ms", result.prepare_ms);
  json.read_optional("upload_ms", result.upload_ms);
  json.read_optional("download_ms", result.download_ms);
  json.read_optional("upload_samples", result.upload_samples);
  json.read_optional("download_samples", result.download_samples);
  json.read_optional("dispatches", result.dispatches);
  json.read_optional("device_bytes", result.device_bytes);
  json.read_optional("share_of_ceiling", result.share_of_ceiling);
  json.read_optional("edges", result.edges);
  json.read_optional("fits_in_cache", result.fits_in_cache);
  json.read_optional("throttled", result.was_throttled);
  if (const auto held = json.find("equal_share")) result.equal_share = held_run_of(*held);
  return result;
}

struct ByWorkAndArguments {
  bool operator()(const Workload& first, const Workload& second) const {
    return std::tuple_cat(work_key(first), std::tie(first.arguments)) <
           std::tuple_cat(work_key(second), std::tie(second.arguments));
  }
};

/// Where each workload is in Results::comparisons.
using ComparisonPlaces = std::map<Workload, std::size_t, ByWorkAndArguments>;

void add_row(const JsonField& json, Results& results, ComparisonPlaces& places) {
  Workload workload = workload_of(json);
  Result result = result_of(json);
  if (results.find(result.backend()) == nullptr)
    results.backends.push_back({.name = result.backend(), .problem = "the result file does not describe it"});
  const auto [place, is_new] = places.try_emplace(workload, results.comparisons.size());
  if (is_new) results.comparisons.push_back({.workload = std::move(workload)});
  Comparison& comparison = results.comparisons[place->second];
  if (comparison.find(result.variant) != nullptr) json.fail("repeats an earlier result");
  comparison.results.push_back(std::move(result));
}

std::string png_of(const JsonField& json) {
  std::optional<std::string> bytes = from_base64(json.as<std::string>());
  if (!bytes || !bytes->starts_with(formats::png_magic)) json.fail("must be a PNG file in base 64");
  return *std::move(bytes);
}

void add_pictures(const JsonField& entry, Results& results) {
  const std::optional<JsonField> json = entry.find("pictures");
  if (!json) return;
  const auto algorithm = entry["algorithm"].as<std::string>();
  const auto arguments = entry["arguments"].as<std::vector<std::string>>();
  const auto comparison = std::ranges::find_if(results.comparisons, [&](const Comparison& each) {
    return each.workload.algorithm == algorithm && each.workload.arguments == arguments;
  });
  if (comparison == results.comparisons.end()) entry.fail("has pictures of no result");
  comparison->pictures = {.gl_variant = (*json)["gl_variant"].as<std::string>(),
                          .cuda_variant = (*json)["cuda_variant"].as<std::string>(),
                          .gl = png_of((*json)["gl"]),
                          .cuda = png_of(json->find("cuda").value_or((*json)["gl"])),
                          .difference = png_of((*json)["difference"]),
                          .differing_values = (*json)["differing_values"].as<Index>(),
                          // JSON has no infinity, so that is written as null.
                          .largest_difference = std::numeric_limits<double>::infinity()};
  json->read_optional("largest_difference", comparison->pictures->largest_difference);
}

void require_known_format(const JsonField& json) {
  const std::optional<JsonField> field = json.find("format");
  if (!field) json.fail("has no \"format\", so it is not from `gpuduel compare --save`");
  const auto format = field->as<std::uint64_t>();
  if (format == 0) field->fail("cannot be 0");
  if (format > results_format) {
    field->fail(fmt::format("is {}, but gpuduel {} reads formats up to {}; use a newer gpuduel", format,
                            version(), results_format));
  }
}

}  // namespace

Results parse_results(std::string_view text, const std::string& name) {
  const JsonField json = JsonField::parse(text, name);
  require_known_format(json);
  Results results;
  json.read_optional("complete", results.is_complete);
  read_machine(json["machine"], results);
  ComparisonPlaces places;
  for (const JsonField& row : json["results"].items()) add_row(row, results, places);
  if (const auto comparisons = json.find("comparisons")) {
    for (const JsonField& entry : comparisons->items()) add_pictures(entry, results);
  }
  json.read_optional("sources", results.sources);
  return results;
}

Results read_results(const std::string& path) {
  const ReadOptions none;
  const formats::Source source(path, none);
  return parse_results(formats::to_utf8(formats::read_bytes(path, source), source),
                       path == "-" ? "standard input" : path);
}

}  // namespace gpuduel

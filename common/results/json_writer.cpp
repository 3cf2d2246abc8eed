// Results as JSON; docs/results.md describes it.
#include <nlohmann/json.hpp>

#include "formats/output_file.hpp"
#include "formats/text/base64.hpp"
#include "results/json.hpp"
#include "results/pairs.hpp"
#include "results/scaling.hpp"

namespace gpuduel {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const Ceilings& ceilings) {
  return {{"read_bytes_per_s", ceilings.read},
          {"copy_bytes_per_s", ceilings.copy},
          {"scatter_values_per_s", ceilings.scatter},
          {"arithmetic_operations_per_s", ceilings.arithmetic}};
}

Json json_of(const BackendRecord& record) {
  if (!record.device) return {{"name", record.name}, {"available", false}, {"problem", record.problem}};
  const DeviceInfo& device = *record.device;
  Json json{{"name", record.name},          {"available", true},       {"device", device.name},
            {"kind", name_of(device.kind)}, {"driver", device.driver}, {"uuid", device.uuid}};
  if (device.multiprocessors > 0) json["multiprocessors"] = device.multiprocessors;
  if (device.cache_bytes > 0) json["cache_bytes"] = device.cache_bytes;
  if (device.memory_bytes > 0) json["memory_bytes"] = device.memory_bytes;
  if (record.ceilings) json["ceilings"] = json_of(*record.ceilings);
  return json;
}

Json json_of(const std::vector<BackendRecord>& backends) {
  Json list = Json::array();
  for (const BackendRecord& record : backends) list.push_back(json_of(record));
  return list;
}

Json json_of(const EqualShare& share) {
  Json json{{"gl_multiprocessors", share.gl_multiprocessors},
            {"all_multiprocessors", share.all_multiprocessors},
            {"held_multiprocessors", share.held_multiprocessors},
            {"problem", share.problem}};
  if (share.ceilings) json["ceilings"] = json_of(*share.ceilings);
  return json;
}

Json json_of(const Shard& shard) { return {{"number", shard.number}, {"count", shard.count}}; }

Json machine_of(const Results& results) {
  const Provenance& provenance = results.provenance;
  Json json{{"version", provenance.version},
            {"compiler", provenance.compiler},
            {"cuda_compiler", provenance.cuda_compiler},
            {"flags", provenance.flags},
            {"system", provenance.system},
            {"date", provenance.date},
            {"command", provenance.command},
            {"cache", name_of(results.cache)},
            {"backends", json_of(results.backends)}};
  if (results.min_samples) json["min_samples"] = *results.min_samples;
  if (results.shard) {
    json["shard"] = json_of(*results.shard);
    json["shard"]["plan"] = results.shard_plan;
  }
  for (const Shard& shard : results.missing_shards) json["missing_shards"].push_back(json_of(shard));
  if (results.is_same_gpu_declared) json["same_gpu_declared"] = true;
  if (results.equal_share) json["equal_share"] = json_of(*results.equal_share);
  return json;
}

Json json_of(const Timing& timing) {
  return {{"median", timing.median}, {"low", timing.low}, {"high", timing.high}, {"samples", timing.samples}};
}

Json json_of(const HeldRun& held) {
  Json json{{"status", name_of(held.status)}, {"reason", held.reason}, {"compute_ms", json_of(held.compute)}};
  if (held.share_of_ceiling) json["share_of_ceiling"] = *held.share_of_ceiling;
  return json;
}

Json pattern_of(const Workload& workload) {
  return workload.is_generated() ? Json(workload.pattern) : Json();
}
Json seed_of(const Workload& workload) { return workload.is_generated() ? Json(workload.seed) : Json(); }

Json json_of(const Workload& workload, const Result& result) {
  Json json{{"algorithm", workload.algorithm}, {"variant", result.variant},
            {"size", workload.size},           {"shapes", workload.shapes},
            {"type", name_of(workload.type)},  {"options", workload.options},
            {"pattern", pattern_of(workload)}, {"seed", seed_of(workload)},
            {"files", workload.files},         {"columns", workload.columns},
            {"arguments", workload.arguments}, {"idea", result.idea},
            {"sources", result.sources},       {"status", name_of(result.status)},
            {"reason", result.reason},         {"notes", result.notes}};
  if (!workload.truth.empty()) json["truth"] = workload.truth;
  json["work"] = {{"bytes_read", workload.work.bytes_read},
                  {"bytes_written", workload.work.bytes_written},
                  {"operations", workload.work.operations}};
  json["compute_ms"] = json_of(result.compute);
  json["upload_ms"] = result.upload_ms;
  json["download_ms"] = result.download_ms;
  if (!result.ran()) return json;
  json["upload_samples"] = result.upload_samples;
  json["download_samples"] = result.download_samples;
  json["prepare_ms"] = result.prepare_ms;
  json["checked"] = result.is_checked_in_part ? "part" : "all";
  json["timer"] = result.is_timed_by_device ? "device" : "wall-clock";
  json["dispatches"] = result.dispatches;
  json["device_bytes"] = result.device_bytes;
  json["fits_in_cache"] = result.fits_in_cache;
  json["throttled"] = result.was_throttled;
  if (result.share_of_ceiling) json["share_of_ceiling"] = *result.share_of_ceiling;
  if (result.edges) json["edges"] = *result.edges;
  if (result.equal_share) json["equal_share"] = json_of(*result.equal_share);
  return json;
}

Json json_of(const std::optional<Estimate>& ratio) {
  if (!ratio) return nullptr;
  if (!ratio->has_interval) return {{"value", ratio->value}, {"low", nullptr}, {"high", nullptr}};
  return {{"value", ratio->value}, {"low", ratio->low}, {"high", ratio->high}};
}

Json json_of(const std::optional<SpeedUp>& speed_up, const std::optional<PairRatios>& ratios) {
  if (!speed_up) return nullptr;
  const std::optional<ModelFactor>& model = ratios->model;
  return {{"total", speed_up->total},
          {"programming_model", or_null(speed_up->programming_model)},
          {"hardware_share", or_null(speed_up->hardware_share)},
          {"compute", json_of(ratios->speed_up)},
          {"with_transfers", json_of(ratios->with_transfers)},
          {"held", json_of(ratios->held)},
          {"wide", json_of(ratios->wide)},
          {"model_range", model ? Json::array({model->least.value, model->most.value}) : Json()},
          {"bottleneck", ratios->bottleneck ? Json(name_of(*ratios->bottleneck)) : Json()}};
}

Json json_of(const OutputPictures& pictures) {
  Json json{{"gl_variant", pictures.gl_variant},
            {"cuda_variant", pictures.cuda_variant},
            {"differing_values", pictures.differing_values},
            {"largest_difference", pictures.largest_difference},
            {"gl", to_base64(pictures.gl)},
            {"difference", to_base64(pictures.difference)}};
  if (pictures.cuda != pictures.gl) json["cuda"] = to_base64(pictures.cuda);
  return json;
}

Json json_of(const Comparison& comparison, const Results& results) {
  const Analysis analysis = analyse(comparison, results);
  Json json{{"algorithm", comparison.workload.algorithm},
            {"size", comparison.workload.size},
            {"arguments", comparison.workload.arguments},
            {"speed_up", json_of(analysis.speed_up, ratios_of(Pairing::tuned, comparison, results))},
            {"textbook_speed_up",
             json_of(analysis.textbook_speed_up, ratios_of(Pairing::textbook, comparison, results))}};
  if (comparison.pictures) json["pictures"] = json_of(*comparison.pictures);
  return json;
}

Json json_of(const Overtaking& overtaking) {
  const auto size = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"behind_at", size(overtaking.behind_at)}, {"ahead_from", size(overtaking.from_size)}};
}

Json json_of(const Workload& smallest, const Crossover& crossover) {
  return {{"algorithm", smallest.algorithm},
          {"type", name_of(smallest.type)},
          {"options", smallest.options},
          {"pattern", pattern_of(smallest)},
          {"seed", seed_of(smallest)},
          {"backend", crossover.backend},
          {"compute_alone", json_of(crossover.compute_alone)},
          {"with_transfers", json_of(crossover.with_transfers)}};
}

/// In ASCII, so that no control code in a name is left raw if the file is shown on a terminal.
std::string text_of(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

/// One item on each line: short enough to read, and kind to version control.
std::string lines_of(const Json& list) {
  std::string lines;
  for (const Json& item : list) lines += (lines.empty() ? "\n" : ",\n") + text_of(item);
  return "[" + lines + "\n]";
}

}  // namespace

std::string to_json(const std::vector<BackendRecord>& backends) {
  return text_of({{"backends", json_of(backends)}}, 2) + '\n';
}

std::string to_json(const Results& results) {
  Json rows = Json::array();
  Json comparisons = Json::array();
  Json crossovers = Json::array();
  for (const Comparison& comparison : results.comparisons) {
    for (const Result& result : comparison.results) rows.push_back(json_of(comparison.workload, result));
    comparisons.push_back(json_of(comparison, results));
  }
  for (const SizeSeries& series : size_series_of(results)) {
    for (const Crossover& crossover : crossovers_of(series))
      crossovers.push_back(json_of(series.front()->workload, crossover));
  }
  return "{\"format\": " + std::to_string(results_format) +
         ",\n\"complete\": " + text_of(results.is_complete) +
         ",\n\"machine\": " + text_of(machine_of(results)) + ",\n\"results\": " + lines_of(rows) +
         ",\n\"comparisons\": " + lines_of(comparisons) + ",\n\"crossovers\": " + lines_of(crossovers) +
         ",\n\"sources\": " + text_of(results.sources, 0) + "}\n";
}

void write_results(const std::string& path, const Results& results) { write_file(path, to_json(results)); }

}  // namespace gpuduel

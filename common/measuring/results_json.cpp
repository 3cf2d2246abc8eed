#include <array>
#include <ctime>

#include <nlohmann/json.hpp>

#include "core/replay.hpp"
#include "measuring/results.hpp"

namespace gpuduel {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &parts)};
}

Json json_of(const BackendRecord& record) {
  if (!record.device) return {{"name", record.name}, {"available", false}, {"problem", record.problem}};
  Json json{{"name", record.name},
            {"available", true},
            {"device", record.device->name},
            {"kind", name_of(record.device->kind)},
            {"driver", record.device->driver},
            {"uuid", record.device->uuid}};
  if (record.ceilings) {
    json["ceilings"] = {{"read_bytes_per_s", record.ceilings->read},
                        {"copy_bytes_per_s", record.ceilings->copy},
                        {"scatter_values_per_s", record.ceilings->scatter},
                        {"arithmetic_operations_per_s", record.ceilings->arithmetic}};
  }
  return json;
}

Json json_of(const Workload& workload, const Result& result) {
  const bool is_generated = workload.files.empty();
  Json json{{"algorithm", workload.algorithm},
            {"variant", result.variant},
            {"size", workload.size},
            {"shapes", workload.shapes},
            {"type", name_of(workload.type)},
            {"options", workload.options},
            {"pattern", is_generated ? Json(workload.pattern) : Json()},
            {"seed", is_generated ? Json(workload.seed) : Json()},
            {"files", workload.files},
            {"columns", workload.columns},
            {"arguments", workload.arguments},
            {"status", name_of(result.status)},
            {"reason", result.reason},
            {"notes", result.notes}};
  json["work"] = {{"bytes_read", workload.work.bytes_read},
                  {"bytes_written", workload.work.bytes_written},
                  {"operations", workload.work.operations}};
  const Timing& timing = result.compute.timing;
  json["compute_ms"] = {
      {"median", timing.median}, {"low", timing.low}, {"high", timing.high}, {"samples", timing.samples}};
  json["upload_ms"] = result.upload_ms;
  json["download_ms"] = result.download_ms;
  if (!result.ran()) return json;
  json["prepare_ms"] = result.prepare_ms;
  json["checked"] = result.is_checked_in_part ? "part" : "all";
  json["timer"] = result.compute.timer == Timer::device ? "device" : "wall-clock";
  json["dispatches"] = result.dispatches;
  json["device_bytes"] = result.device_bytes;
  if (result.share_of_ceiling) json["share_of_ceiling"] = *result.share_of_ceiling;
  return json;
}

}  // namespace

std::string to_json(const std::vector<BackendRecord>& backends) {
  Json list = Json::array();
  for (const BackendRecord& record : backends) list.push_back(json_of(record));
  return Json{{"backends", list}}.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_json(const Results& results) {
  Json machine{{"version", version()},
               {"compiler", __VERSION__},
               {"date", utc_now()},
               {"command", shell_command(results.command)}};
  for (const BackendRecord& record : results.backends) machine["backends"].push_back(json_of(record));

  // One result on each line: short enough to read, and kind to version control.
  const auto line_of = [](const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  std::string lines;
  for (const Comparison& comparison : results.comparisons) {
    for (const Result& result : comparison.results) {
      lines += (lines.empty() ? "\n" : ",\n") + line_of(json_of(comparison.workload, result));
    }
  }
  return "{\"format\": " + std::to_string(format_version) + ",\n\"machine\": " + line_of(machine) +
         ",\n\"results\": [" + lines + "\n]}\n";
}

}  // namespace gpuduel

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include <gpuduel/error.hpp>

#include "simulator/findings.hpp"

namespace gpuduel::simulator {
namespace {

using Json = nlohmann::ordered_json;

constexpr int findings_format = 1;

/// In the order of FaultKind.
constexpr std::array<std::string_view, 6> fault_names{"barrier",      "launch", "out-of-bounds",
                                                      "wrong-memory", "race",   "uninitialised"};

/// Calls `visit(key, number)` for each count.
template <class SomeCounts, class Visit>
void for_each_count(SomeCounts& counts, Visit visit) {
  const auto visit_traffic = [&](const std::string& start, const std::string& transfers, auto& traffic) {
    visit(start + "requests", traffic.requests);
    visit(start + transfers, traffic.transfers);
    visit(start + "ideal_" + transfers, traffic.ideal_transfers);
  };
  visit_traffic("global_load_", "sectors", counts.global_loads);
  visit_traffic("global_store_", "sectors", counts.global_stores);
  visit_traffic("shared_load_", "wavefronts", counts.shared_loads);
  visit_traffic("shared_store_", "wavefronts", counts.shared_stores);
  visit("atomics", counts.atomics);
  visit("global_atomics", counts.global_atomics);
  visit("barriers", counts.barriers);
  visit("warp_steps", counts.warp_steps);
  visit("lane_steps", counts.lane_steps);
}

Json with_counts(Json object, const Counts& counts) {
  for_each_count(counts, [&](const std::string& key, std::uint64_t number) { object[key] = number; });
  object["bank_conflicts"] = counts.bank_conflicts();
  object["active_lanes"] = counts.active_lanes();
  return object;
}

Counts counts_in(const Json& object) {
  Counts counts;
  for_each_count(counts,
                 [&](const std::string& key, std::uint64_t& number) { object.at(key).get_to(number); });
  return counts;
}

SourceLine line_in(const Json& object) { return {object.at("file"), object.at("line")}; }

FaultKind kind_named(const std::string& name) {
  const auto* const found = std::ranges::find(fault_names, name);
  if (found == fault_names.end())
    throw InputError("the simulator's report has an unknown kind of fault, '" + name + "'");
  return static_cast<FaultKind>(found - fault_names.begin());
}

Findings findings_in(const Json& report) {
  if (report.at("format") != findings_format)
    throw InputError("the simulator's report has an unknown format");
  Findings findings;
  for (const Json& fault : report.at("faults"))
    findings.faults.push_back({kind_named(fault.at("kind")), line_in(fault), fault.at("message")});
  for (const Json& note : report.at("notes")) findings.notes.push_back({line_in(note), note.at("message")});
  for (const Json& launch : report.at("launches")) {
    findings.launches.push_back({launch.at("kernel"), launch.at("blocks"), launch.at("threads_per_block"),
                                 launch.at("shared_bytes"), launch.at("occupancy"), counts_in(launch)});
    for (const Json& line : launch.at("lines"))
      findings.launches.back().lines.push_back({line_in(line), counts_in(line)});
  }
  return findings;
}

}  // namespace

std::string_view name_of(FaultKind kind) { return fault_names.at(static_cast<std::size_t>(kind)); }

std::string to_json(const Findings& findings) {
  Json report{{"format", findings_format},
              {"faults", Json::array()},
              {"notes", Json::array()},
              {"launches", Json::array()}};
  for (const auto& [kind, where, message] : findings.faults)
    report["faults"].push_back(
        {{"kind", name_of(kind)}, {"file", where.file}, {"line", where.line}, {"message", message}});
  for (const auto& [where, message] : findings.notes)
    report["notes"].push_back({{"file", where.file}, {"line", where.line}, {"message", message}});
  for (const LaunchCounts& launch : findings.launches) {
    Json object = with_counts({{"kernel", launch.kernel},
                               {"blocks", launch.blocks},
                               {"threads_per_block", launch.threads_per_block},
                               {"shared_bytes", launch.shared_bytes},
                               {"occupancy", launch.occupancy}},
                              launch.counts);
    Json& lines = object["lines"] = Json::array();
    for (const auto& [where, counts] : launch.lines)
      lines.push_back(with_counts({{"file", where.file}, {"line", where.line}}, counts));
    report["launches"].push_back(std::move(object));
  }
  return report.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Findings findings_from_json(std::string_view json) {
  try {
    return findings_in(Json::parse(json));
  } catch (const Json::exception& error) {
    throw InputError(std::string("the simulator's report cannot be read: ") + error.what());
  }
}

}  // namespace gpuduel::simulator

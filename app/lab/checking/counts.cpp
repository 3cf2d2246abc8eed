#include "lab/checking/counts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "terminal/json_text.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::lab {
namespace {

struct Access {
  simulator::Traffic simulator::Counts::* traffic;
  const char* name;
  const char* transfers;
};

constexpr std::array accesses{Access{&simulator::Counts::global_loads, "global_load", "sectors"},
                              Access{&simulator::Counts::global_stores, "global_store", "sectors"},
                              Access{&simulator::Counts::shared_loads, "shared_load", "wavefronts"},
                              Access{&simulator::Counts::shared_stores, "shared_store", "wavefronts"}};

constexpr std::array shown_counts{"launches",
                                  "global_load_requests",
                                  "global_load_sectors",
                                  "global_store_requests",
                                  "global_store_sectors",
                                  "shared_load_wavefronts",
                                  "shared_store_wavefronts",
                                  "atomics",
                                  "barriers",
                                  "active_lanes"};

std::string in_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

double to_one_decimal(double number) { return std::round(10 * number) / 10; }

/// A line that takes less than twice the ideal is not worth a remark: an offset of one value can cost that.
std::string worst_line_of(const std::map<simulator::SourceLine, simulator::Counts>& lines) {
  std::string remark;
  std::uint64_t most_wasted = 0;
  for (const auto& [where, counts] : lines) {
    for (const Access& access : accesses) {
      const auto [requests, transfers, ideal] = counts.*access.traffic;
      if (transfers < 2 * ideal || transfers - ideal <= most_wasted) continue;
      most_wasted = transfers - ideal;
      remark = fmt::format(
          "{}:{}: {}s take {:g} {} a request; {:g} would do", where.file, where.line, in_words(access.name),
          to_one_decimal(static_cast<double>(transfers) / static_cast<double>(requests)), access.transfers,
          to_one_decimal(static_cast<double>(ideal) / static_cast<double>(requests)));
    }
  }
  return remark;
}

}  // namespace

Counts sum_launches(const std::vector<simulator::LaunchCounts>& launches, std::string size) {
  simulator::Counts total;
  std::map<simulator::SourceLine, simulator::Counts> lines;
  for (const simulator::LaunchCounts& launch : launches) {
    total += launch.counts;
    for (const simulator::LineCounts& line : launch.lines) lines[line.where] += line.counts;
  }
  Counts sums{.size = std::move(size),
              .values = {{"launches", static_cast<double>(launches.size())},
                         {"atomics", static_cast<double>(total.atomics)},
                         {"barriers", static_cast<double>(total.barriers)},
                         {"active_lanes", to_one_decimal(total.active_lanes())}},
              .worst_line = worst_line_of(lines)};
  for (const auto& [traffic, name, transfers] : accesses) {
    sums.values[fmt::format("{}_requests", name)] = static_cast<double>((total.*traffic).requests);
    sums.values[fmt::format("{}_{}", name, transfers)] = static_cast<double>((total.*traffic).transfers);
  }
  return sums;
}

std::string counts_text(const Counts& yours, const Counts& solution) {
  if (yours.values.empty()) return "";
  const bool has_solution = !solution.values.empty() && solution.size == yours.size;
  std::vector<app::Row> rows{{yours.size.empty() ? "counts" : "counts at size " + yours.size, "yours"}};
  if (has_solution) rows.back().emplace_back("solution");
  for (const char* const name : shown_counts) {
    const double own = yours.values.at(name);
    const double other = has_solution && solution.values.contains(name) ? solution.values.at(name) : 0;
    if (own == 0 && other == 0) continue;
    rows.push_back({"  " + in_words(name), fmt::format("{}", own)});
    if (has_solution) rows.back().push_back(fmt::format("{}", other));
  }
  return app::lay_out(rows, 1) + (yours.worst_line.empty() ? "" : "    " + yours.worst_line + '\n');
}

std::string counts_json(const CountsByPart& counts) {
  app::Json json{{"format", 1}, {"parts", app::Json::object()}};
  for (const auto& [part, sums] : counts)
    json["parts"][part] = {{"size", sums.size}, {"counts", sums.values}};
  return app::json_text(json) + '\n';
}

CountsByPart read_counts(const fs::path& lab_folder) {
  if (!fs::is_regular_file(lab_folder / counts_file)) return {};
  try {
    CountsByPart counts;
    const app::Json json = app::Json::parse(read_file(lab_folder / counts_file));
    for (const auto& part : json.at("parts").items())
      counts[part.key()] = {.size = part.value().at("size"), .values = part.value().at("counts")};
    return counts;
  } catch (const app::Json::exception&) {
    return {};
  }
}

}  // namespace gpuduel::lab

#include "lab/checking/counts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/words.hpp"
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

using Tally = simulator::Counts;

double per_request(const simulator::Traffic& traffic) {
  return traffic.requests == 0
             ? 0
             : static_cast<double>(traffic.transfers) / static_cast<double>(traffic.requests);
}

/// A count that each line has too, besides a whole launch.
struct LineCount {
  std::string_view name;
  double (*value)(const Tally&);
  /// For an average: over how many things it is taken.
  double (*weight)(const Tally&) = nullptr;
};

constexpr std::array line_counts{
    LineCount{"global_load_requests", [](const Tally& t) -> double { return t.global_loads.requests; }},
    LineCount{"global_load_sectors", [](const Tally& t) -> double { return t.global_loads.transfers; }},
    LineCount{"global_load_sectors_per_request", [](const Tally& t) { return per_request(t.global_loads); },
              [](const Tally& t) -> double { return t.global_loads.requests; }},
    LineCount{"global_store_requests", [](const Tally& t) -> double { return t.global_stores.requests; }},
    LineCount{"global_store_sectors", [](const Tally& t) -> double { return t.global_stores.transfers; }},
    LineCount{"global_store_sectors_per_request", [](const Tally& t) { return per_request(t.global_stores); },
              [](const Tally& t) -> double { return t.global_stores.requests; }},
    LineCount{"shared_load_requests", [](const Tally& t) -> double { return t.shared_loads.requests; }},
    LineCount{"shared_load_wavefronts", [](const Tally& t) -> double { return t.shared_loads.transfers; }},
    LineCount{"shared_store_requests", [](const Tally& t) -> double { return t.shared_stores.requests; }},
    LineCount{"shared_store_wavefronts", [](const Tally& t) -> double { return t.shared_stores.transfers; }},
    LineCount{"bank_conflicts", [](const Tally& t) -> double { return t.bank_conflicts(); }},
    LineCount{"atomics", [](const Tally& t) -> double { return t.atomics; }},
    LineCount{"global_atomics", [](const Tally& t) -> double { return t.global_atomics; }},
    LineCount{"barriers", [](const Tally& t) -> double { return t.barriers; }},
    LineCount{"active_lanes", [](const Tally& t) { return t.active_lanes(); },
              [](const Tally& t) -> double { return t.warp_steps; }}};

constexpr std::array shown_counts{"launches",
                                  "threads",
                                  "global_load_requests",
                                  "global_load_sectors",
                                  "global_store_requests",
                                  "global_store_sectors",
                                  "shared_load_wavefronts",
                                  "shared_store_wavefronts",
                                  "bank_conflicts",
                                  "atomics",
                                  "global_atomics",
                                  "barriers",
                                  "active_lanes"};

double to_one_decimal(double number) { return std::round(10 * number) / 10; }

std::map<simulator::SourceLine, Tally> sum_by_line(const std::vector<simulator::LaunchCounts>& launches) {
  std::map<simulator::SourceLine, Tally> lines;
  for (const simulator::LaunchCounts& launch : launches) {
    for (const simulator::LineCounts& line : launch.lines) lines[line.where] += line.counts;
  }
  return lines;
}

std::string most_launched(const std::vector<simulator::LaunchCounts>& launches) {
  std::map<std::string, int> times;
  for (const simulator::LaunchCounts& launch : launches) ++times[launch.kernel];
  if (times.empty()) return "";
  const auto& [kernel, count] =
      *std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; });
  return fmt::format("The kernel {} costs most, with {} of the launches.\n", kernel, count);
}

std::string quoted_line(const simulator::SourceLine& where, const Files& work) {
  const auto file = work.find(where.file);
  if (file == work.end()) return "";
  const std::vector<std::string> lines = split(file->second, '\n');
  if (where.line < 1 || where.line > std::ssize(lines)) return "";
  const std::string& line = lines[where.line - 1];
  const std::size_t first = line.find_first_not_of(" \t\r");
  if (first == std::string::npos) return "";
  return fmt::format("{:>7} | {}\n", where.line,
                     line.substr(first, line.find_last_not_of(" \t\r") + 1 - first));
}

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

std::vector<std::string_view> count_names() {
  std::vector<std::string_view> names{"launches", "threads"};
  std::ranges::transform(line_counts, std::back_inserter(names), &LineCount::name);
  return names;
}

std::string in_words(std::string count_name) {
  std::ranges::replace(count_name, '_', ' ');
  return count_name;
}

std::string costliest_place(const std::vector<simulator::LaunchCounts>& launches, const Limit& limit,
                            const Files& work) {
  if (limit.count == "launches" && !limit.is_minimum) return most_launched(launches);
  const auto* const count = std::ranges::find(line_counts, limit.count, &LineCount::name);
  if (count == line_counts.end()) return "";
  std::string sentence;
  double highest_cost = 0;
  for (const auto& [where, tally] : sum_by_line(launches)) {
    const double value = count->value(tally);
    // A line pulls an average by how far it is from the limit, and by how often it runs. No line is to blame
    // for a sum that is too low.
    const double rise = count->weight != nullptr ? (value - limit.bound) * count->weight(tally) : value;
    const double cost = limit.is_minimum ? -rise : rise;
    if (cost <= highest_cost || where.line == 0) continue;
    highest_cost = cost;
    sentence = fmt::format("{}:{} costs most, with {} {}:\n{}", where.file, where.line, to_one_decimal(value),
                           in_words(limit.count), quoted_line(where, work));
  }
  return sentence;
}

Counts sum_launches(const std::vector<simulator::LaunchCounts>& launches, std::string size) {
  Tally total;
  std::uint64_t threads = 0;
  for (const simulator::LaunchCounts& launch : launches) {
    total += launch.counts;
    threads = std::max(threads, launch.blocks * launch.threads_per_block);
  }
  Counts sums{.size = std::move(size),
              .values = {{"launches", static_cast<double>(launches.size())},
                         {"threads", static_cast<double>(threads)}},
              .worst_line = worst_line_of(sum_by_line(launches))};
  for (const LineCount& count : line_counts)
    sums.values[std::string(count.name)] = to_one_decimal(count.value(total));
  return sums;
}

std::string counts_text(const Counts& yours, const Counts& solution) {
  if (yours.values.empty()) return "";
  const bool has_solution = !solution.values.empty() && solution.size == yours.size;
  std::vector<app::Row> rows{{yours.size.empty() ? "counts" : "counts at size " + yours.size, "yours"}};
  if (has_solution) rows.back().emplace_back("solution");
  for (const char* const name : shown_counts) {
    const double own = yours.values.at(name);
    const bool has_other = has_solution && solution.values.contains(name);
    const double other = has_other ? solution.values.at(name) : 0;
    if (own == 0 && other == 0) continue;
    rows.push_back({"  " + in_words(name), fmt::format("{}", own)});
    if (has_other) rows.back().push_back(fmt::format("{}", other));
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

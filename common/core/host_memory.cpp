#include "core/host_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "core/words.hpp"

namespace gpuduel {
namespace {

constexpr double unlimited = HUGE_VAL;

/// The number after `key` at the start of a line. Nothing for a missing file, or for a word such as "max".
std::optional<double> number_in(const std::string& path, std::string_view key = "") {
  std::ifstream lines(path);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t start = std::min(line.find_first_not_of(" \t", key.size()), line.size());
    std::uint64_t number = 0;
    if (std::from_chars(&line[start], &line[line.size()], number).ec != std::errc{}) break;
    return static_cast<double>(number) * (line.ends_with("kB") ? 1024 : 1);
  }
  return {};
}

/// What the two versions of cgroups call their files.
struct CgroupNames {
  std::string mount;
  std::string limit;
  std::string usage;
  std::string stat_prefix;
};

/// A group is also bound by those above it. In a container only the top one is there to see.
double free_in_cgroup(const CgroupNames& names, std::string group) {
  double least = unlimited;
  for (group += '/'; !group.empty(); group.resize(group.rfind('/') + 1)) {
    const std::string folder = names.mount + group;
    if (const auto limit = number_in(folder + names.limit)) {
      double used = number_in(folder + names.usage).value_or(0);
      // Cached files count as used, but give way.
      for (const char* cache : {"active_file ", "inactive_file "})
        used -= number_in(folder + "memory.stat", names.stat_prefix + cache).value_or(0);
      least = std::min(least, *limit - used);
    }
    group.pop_back();
  }
  return least;
}

double free_in_cgroups(const std::string& root) {
  const CgroupNames first{root + "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                          "total_"};
  const CgroupNames second{root + "/sys/fs/cgroup", "memory.max", "memory.current", ""};
  double least = unlimited;
  std::ifstream lines(root + "/proc/self/cgroup");
  for (std::string line; std::getline(lines, line);) {
    const std::vector<std::string> parts = split(line, ':');  // A number, controllers and a path.
    if (parts.size() < 3 || (!parts[1].empty() && parts[1] != "memory")) continue;
    const std::string group = line.substr(parts[0].size() + parts[1].size() + 2);
    least = std::min(least, free_in_cgroup(parts[1].empty() ? second : first, group));
  }
  return least;
}

double free_under_ulimit(decltype(RLIMIT_AS) resource, const std::string& root, std::string_view usage) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur) - number_in(root + "/proc/self/status", usage).value_or(0);
}

}  // namespace

HostMemory host_memory(const std::string& root) {
  const std::string totals = root + "/proc/meminfo";
  const double in_all =
      number_in(totals, "MemAvailable:").value_or(unlimited) + number_in(totals, "SwapFree:").value_or(0);
  return std::ranges::min(
      {HostMemory{in_all, "on this computer"}, HostMemory{free_in_cgroups(root), "under the cgroup's limit"},
       HostMemory{free_under_ulimit(RLIMIT_AS, root, "VmSize:"), "under ulimit -v"},
       HostMemory{free_under_ulimit(RLIMIT_DATA, root, "VmData:"), "under ulimit -d"}},
      {}, &HostMemory::free_bytes);
}

std::string bytes_text(double bytes) {
  if (bytes < 1e6) return fmt::format("{:.0f} bytes", std::max(bytes, 0.0));
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

std::optional<std::string> host_shortage(double bytes, std::string_view what) {
  if (bytes < bytes_worth_asking) return {};
  const HostMemory memory = host_memory();
  if (bytes <= memory.free_bytes) return {};
  return fmt::format("{} needs {} of memory, and {} is free {}", what, bytes_text(bytes),
                     bytes_text(memory.free_bytes), memory.limit);
}

void require_host_memory(double bytes, std::string_view what) {
  if (const auto shortage = host_shortage(bytes, what)) throw Unsupported(*shortage);
}

const char* explain(const std::bad_alloc& error) {
  return dynamic_cast<const OutOfHostMemory*>(&error) != nullptr ? error.what() : "out of host memory";
}

}  // namespace gpuduel

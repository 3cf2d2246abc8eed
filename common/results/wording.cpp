#include "results/wording.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "results/analysis.hpp"

namespace gpuduel {

std::string three_digits(double number) {
  const double magnitude = number > 0 ? std::floor(std::log10(number)) : 0;
  return fmt::format("{:.{}f}", number, static_cast<int>(std::clamp(2 - magnitude, 0.0, 4.0)));
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (!text.empty() && !part.empty()) text += separator;
    text += part;
  }
  return text;
}

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

std::vector<std::string> settings_of(const Workload& workload) {
  std::vector<std::string> settings{joined(workload.files), joined(workload.columns),
                                    std::string(name_of(workload.type)), workload.pattern};
  if (workload.is_generated()) settings.push_back(fmt::format("seed {}", workload.seed));
  for (const auto& [name, value] : workload.options) add_once(settings, joined({name, value}, " "));
  return settings;
}

void WorkloadLabels::add(const Workload& workload) {
  Counts& counts = by_algorithm_[workload.algorithm];
  ++counts.workloads;
  const std::vector<std::string> settings = settings_of(workload);
  for (const std::string& setting : std::set(settings.begin(), settings.end()))
    ++counts.with_setting[setting];
}

std::string WorkloadLabels::detail_of(const Workload& workload) const {
  const Counts& counts = by_algorithm_.at(workload.algorithm);
  std::vector<std::string> detail{joined(workload.files), joined(workload.columns)};
  for (const std::string& setting : settings_of(workload)) {
    if (counts.with_setting.at(setting) < counts.workloads) add_once(detail, setting);
  }
  return joined(detail);
}

std::string reach_sentence(const EqualShare& share) {
  return fmt::format("Fragment shaders reach about {} of this GPU's {} multiprocessors.",
                     share.gl_multiprocessors, share.all_multiprocessors);
}

std::string same_gpu_sentence(const Results& results) {
  if (const std::string reason = why_no_speed_up(results); !reason.empty())
    return fmt::format("There is no speed-up to show: {}.", reason);
  if (!are_on_one_gpu(results, "gl", "cuda")) return "";
  const DeviceInfo& gl = *results.find("gl")->device;
  const DeviceInfo& cuda = *results.find("cuda")->device;
  if (have_one_uuid(gl, cuda)) return "";
  return fmt::format("The user said that GL's {} and CUDA's {} are one GPU; their UUIDs do not show it.",
                     gl.name, cuda.name);
}

}  // namespace gpuduel

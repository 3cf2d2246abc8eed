#include "results/wording.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "results/analysis.hpp"

namespace gpuduel {
namespace {

/// A reader would otherwise take these skips for checks that were left out.
std::string sentence_on_declining(const Results& results) {
  int tried = 0;
  int declined = 0;
  for (const Comparison& comparison : results.comparisons) {
    for (const Result& result : comparison.results) {
      if (result.backend() != "gl-wide") continue;
      ++tried;
      if (result.status == Status::skipped) ++declined;
    }
  }
  if (declined == 0) return "";
  return fmt::format(
      " gl-wide skipped {} of its {} runs: it declines passes that need blending, depth tests, queries or "
      "scatter.",
      declined, tried);
}

}  // namespace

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

std::string hardware_sentences(const Results& results) {
  if (!results.equal_share) return "";
  const EqualShare& share = *results.equal_share;
  const std::string reach = fmt::format(
      "All figures come from a card that was not built for graphics: fragment shaders reach about {} of this "
      "GPU's {} multiprocessors, and each speed-up includes that. ",
      share.gl_multiprocessors, share.all_multiprocessors);
  const bool has_wide = are_on_one_gpu(results, "gl-wide", "cuda");
  if (share.held_multiprocessors == 0) {
    return fmt::format("{}CUDA cannot be held to as many: {}.{}", reach, share.problem,
                       has_wide ? " The model's factor comes from gl-wide alone." : "");
  }
  if (!has_wide) {
    return fmt::format(
        "{}The model's factor comes from CUDA held to {}. That is only one of two estimates, and CUDA keeps "
        "a "
        "wider way to memory in it; gl-wide, which gives the other, did not run.",
        reach, share.held_multiprocessors);
  }
  return fmt::format(
      "{}Two controls estimate what is due to the programming model: CUDA held to {}, and the same shaders "
      "run "
      "as compute on the whole GPU (gl-wide). Where they part, the model's factor is a range.{}",
      reach, share.held_multiprocessors, sentence_on_declining(results));
}

std::string sampling_sentences(const Results& results) {
  constexpr std::size_t few = 10;
  int rows = 0;
  int thin_rows = 0;
  for (const Comparison& comparison : results.comparisons) {
    for (const Result& result : comparison.results) {
      const BackendRecord* const record = results.find(result.backend());
      if (!result.passed() || record == nullptr || !record->device || record->device->kind != DeviceKind::gpu)
        continue;
      ++rows;
      // With none at all they were cut from the file.
      if (!result.compute.samples.empty() && result.compute.samples.size() < few) ++thin_rows;
    }
  }
  const std::string thin = fmt::format(
      "Times on the GPU that rest on fewer than {0} samples: {1} of {2}. compare --min-samples {0} takes "
      "more.",
      few, thin_rows, rows);
  return joined({results.cache == Cache::warm ? "The caches were left warm between samples." : "",
                 thin_rows > 0 ? thin : ""},
                " ");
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

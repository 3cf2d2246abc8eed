#include "terminal/comparison_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/replay.hpp"
#include "results/analysis.hpp"
#include "results/ratio_wording.hpp"
#include "results/wording.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::app {
namespace {

std::string heading(const Workload& workload) {
  const std::string source = workload.files.empty() ? workload.pattern : shell_command(workload.files);
  const std::string options = shell_command(arguments_of(workload.options));
  return fmt::format("{} {}, {}{}{}{}{}", workload.algorithm, workload.size, source,
                     source.empty() ? "" : " ", name_of(workload.type), options.empty() ? "" : ", ", options);
}

std::string work_text(const Work& work) {
  return fmt::format("  at least {} MB moved and {} million operations\n",
                     three_digits((work.bytes_read + work.bytes_written) / 1e6),
                     three_digits(work.operations / 1e6));
}

Row timed_row(std::string name, Status status, const Timing& timing, std::optional<double> share_of_ceiling,
              const Work& work) {
  if (status > Status::differs) return {std::move(name), status_text(status)};
  return {
      std::move(name),
      status_text(status),
      three_digits(timing.median),
      timing.samples.size() == 1 ? "one run" : three_digits(timing.low) + " to " + three_digits(timing.high),
      timing.median > 0 ? three_digits((work.bytes_read + work.bytes_written) / timing.median / 1e6) : "",
      share_of_ceiling ? fmt::format("{:.1f}%", 100 * *share_of_ceiling) : ""};
}

Row row_of(const Result& result, const Work& work) {
  Row row = timed_row(result.variant, result.status, result.compute, result.share_of_ceiling, work);
  if (result.ran()) {
    row.insert(row.end(), {result.dispatches > 0 ? std::to_string(result.dispatches) : "",
                           three_digits(result.prepare_ms), three_digits(result.upload_ms),
                           three_digits(result.download_ms)});
  }
  if (const std::optional<double> rate = edges_per_second(result)) row.push_back(three_digits(*rate / 1e6));
  return row;
}

/// Under the table, each remark once, after the variants that it is about.
std::string remarks_of(const std::vector<const Result*>& results, const Workload& workload,
                       const std::string& program) {
  std::vector<std::pair<std::string, std::vector<std::string>>> remarks;
  const auto add = [&](const std::string& remark, const std::string& variant) {
    auto found = std::ranges::find(remarks, remark, &decltype(remarks)::value_type::first);
    if (found == remarks.end()) found = remarks.insert(found, {remark, {}});
    found->second.push_back(variant);
  };
  for (const Result* result : results) {
    if (result->status == Status::skipped) add(result->reason, result->variant);
    if (result->status == Status::differs || result->status == Status::failed) {
      const std::string replay =
          replay_command(program, workload.algorithm, workload.arguments, result->variant);
      // No command makes an input that was given in memory.
      add(result->reason + (workload.arguments.empty() ? "" : "\n    replay: " + replay), result->variant);
    }
    if (result->equal_share && !result->equal_share->reason.empty())
      add("on the equal share: " + result->equal_share->reason, result->variant);
    const double share = std::max(result->share_of_ceiling.value_or(0),
                                  result->equal_share.value_or(HeldRun{}).share_of_ceiling.value_or(0));
    if (const std::string_view why = explanation_of_share(share); !why.empty())
      add(std::string(why), result->variant);
    if (result->fits_in_cache) add("the data fits in the GPU's cache", result->variant);
    if (result->was_throttled) add("heat or the power limit throttled the clock", result->variant);
    for (const std::string& note : result->notes) add(note, result->variant);
  }
  std::string text;
  for (const auto& [remark, variants] : remarks)
    text += fmt::format("  {}: {}\n", fmt::join(variants, ", "), remark);
  return text;
}

}  // namespace

std::string status_text(Status status) {
  return status == Status::differs ? "DIFFERS" : std::string(name_of(status));
}

std::string backends_text(const std::vector<BackendRecord>& backends) {
  std::vector<Row> rows;
  for (const BackendRecord& backend : backends) {
    if (!backend.device) {
      rows.push_back({backend.name, "skipped", backend.problem});
      continue;
    }
    const DeviceInfo& device = *backend.device;
    rows.push_back({backend.name, std::string(name_of(device.kind)),
                    device.name + (device.driver.empty() ? "" : "; ") + device.driver});
  }
  return lay_out(rows, 3);
}

std::string comparison_text(const Comparison& comparison, const Results& results,
                            const std::string& program) {
  std::vector<Row> rows{{"variant", "result", "compute ms", "95% interval", "GB/s", "of ceiling", "passes",
                         "prepare ms", "upload ms", "download ms"}};
  if (std::ranges::any_of(comparison.results, [](const Result& result) { return result.edges.has_value(); }))
    rows.front().emplace_back("million edges/s");
  const Work& work = comparison.workload.work;
  std::vector<const Result*> shown;
  std::string absent;
  for (const Result& result : comparison.results) {
    // A backend with no device gets one row. The list of backends has given the reason.
    if (results.find(result.backend())->device) {
      rows.push_back(row_of(result, work));
      if (const std::optional<HeldRun>& held = result.equal_share)
        rows.push_back(
            timed_row("  on GL's share", held->status, held->compute, held->share_of_ceiling, work));
      shown.push_back(&result);
    } else if (std::exchange(absent, result.backend()) != result.backend()) {
      rows.push_back({absent + "/*", "skipped", "no device"});
    }
  }
  return fmt::format("\n{}\n{}{}{}", heading(comparison.workload), work_text(work), lay_out(rows, 2),
                     remarks_of(shown, comparison.workload, program));
}

std::string faults_text(const Comparison& comparison, const std::string& program) {
  std::vector<Row> rows;
  std::vector<const Result*> faulty;
  for (const Result& result : comparison.results) {
    if (!is_faulty(result)) continue;
    faulty.push_back(&result);
    rows.push_back({result.variant, status_text(result.status)});
    if (result.equal_share) rows.push_back({"  on GL's share", status_text(result.equal_share->status)});
  }
  if (faulty.empty()) return "";
  return fmt::format("\n{}\n{}{}", heading(comparison.workload), lay_out(rows, 2),
                     remarks_of(faulty, comparison.workload, program));
}

}  // namespace gpuduel::app

#include "commands/comparison_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/text_table.hpp"
#include "core/replay.hpp"
#include "measuring/analysis.hpp"

namespace gpuduel::app {
namespace {

/// The reference agreeing with itself shows nothing.
bool is_reference(const Result& result) { return result.backend() == "cpu" && result.passed(); }

double median_of(const Result& result) { return result.compute.timing.median; }

std::string status_text(Status status) {
  return status == Status::differs ? "DIFFERS" : std::string(name_of(status));
}

std::string heading(const Workload& workload) {
  const std::string source = workload.files.empty() ? workload.pattern : shell_command(workload.files);
  const std::string options = shell_command(arguments_of(workload.options));
  return fmt::format("{} {}, {} {}{}{}", workload.algorithm, workload.size, source, name_of(workload.type),
                     options.empty() ? "" : ", ", options);
}

Row row_of(const Result& result) {
  Row row{result.variant, status_text(result.status)};
  if (!result.ran()) return row;
  const Timing& timing = result.compute.timing;
  row.insert(
      row.end(),
      {three_digits(timing.median),
       timing.samples.size() == 1 ? "one run" : three_digits(timing.low) + " to " + three_digits(timing.high),
       three_digits(result.upload_ms), three_digits(result.download_ms),
       result.share_of_ceiling ? fmt::format("{:.1f}%", 100 * *result.share_of_ceiling) : ""});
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
      add(result->reason + "\n    replay: " +
              replay_command(program, workload.algorithm, workload.arguments, result->variant),
          result->variant);
    }
    for (const std::string& note : result->notes) add(note, result->variant);
  }
  std::string text;
  for (const auto& [remark, variants] : remarks)
    text += fmt::format("  {}: {}\n", fmt::join(variants, ", "), remark);
  return text;
}

std::string ratio(const Result* slower, const Result* faster) {
  const std::optional<double> times = time_ratio(slower, faster);
  return times ? three_digits(*times) + "x" : "";
}

std::string verdict_text(const Comparison& comparison) {
  const std::optional<Status> verdict = verdict_of(comparison);
  return verdict ? status_text(*verdict) : "-";
}

std::string ceilings_text(const BackendRecord& gl, const BackendRecord& cuda) {
  if (!gl.ceilings || !cuda.ceilings) return "";
  const auto row = [&](const char* name, double Ceilings::* rate, double unit) {
    const double slow = (*gl.ceilings).*rate;
    const double fast = (*cuda.ceilings).*rate;
    return Row{name, three_digits(slow / unit), three_digits(fast / unit), three_digits(fast / slow) + "x"};
  };
  return "\nA speed-up includes any hardware that fragment shaders are not given. The measured ceilings:\n" +
         lay_out({{"", "gl", "cuda", "ratio"},
                  row("read, GB/s", &Ceilings::read, 1e9),
                  row("copy, GB/s", &Ceilings::copy, 1e9),
                  row("scatter, G values/s", &Ceilings::scatter, 1e9),
                  row("arithmetic, GFLOP/s", &Ceilings::arithmetic, 1e9)},
                 1);
}

void drop_empty_columns(std::vector<Row>& rows) {
  for (std::size_t column = rows.front().size(); column-- > 0;) {
    if (!std::all_of(rows.begin() + 1, rows.end(), [&](const Row& row) { return row[column].empty(); }))
      continue;
    for (Row& row : rows) row.erase(row.begin() + static_cast<Index>(column));
  }
}

std::string tally_of(const Results& results) {
  int passed = 0;
  int skipped = 0;
  int wrong = 0;
  for (const Comparison& comparison : results.comparisons) {
    for (const Result& result : comparison.results) {
      if (result.status == Status::skipped) {
        ++skipped;
      } else if (!is_reference(result)) {
        ++(result.passed() ? passed : wrong);
      }
    }
  }
  return fmt::format("\n{} equal to the reference, {} different or failed, {} skipped.\n", passed, wrong,
                     skipped);
}

}  // namespace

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
  std::vector<Row> rows{
      {"variant", "result", "compute ms", "95% interval", "upload ms", "download ms", "of ceiling"}};
  std::vector<const Result*> shown;
  std::string absent;
  for (const Result& result : comparison.results) {
    // A backend with no device gets one row. The list of backends has given the reason.
    if (results.find(result.backend())->device) {
      rows.push_back(row_of(result));
      shown.push_back(&result);
    } else if (std::exchange(absent, result.backend()) != result.backend()) {
      rows.push_back({absent + "/*", "skipped", "no device"});
    }
  }
  return fmt::format("\n{}\n{}{}", heading(comparison.workload), lay_out(rows, 2),
                     remarks_of(shown, comparison.workload, program));
}

std::string summary_text(const Results& results) {
  const BackendRecord* const gl = results.find("gl");
  const BackendRecord* const cuda = results.find("cuda");
  const BackendRecord* const peer = results.find("peer");
  const BackendRecord* const simulator = results.find("cuda-sim");
  const BackendRecord* const rival =
      simulator != nullptr && (cuda == nullptr || !cuda->device) ? simulator : cuda;
  const bool has_duel = gl != nullptr && rival != nullptr;
  const std::optional<std::string> no_ratio = has_duel ? reason_against_ratio(*gl, *rival) : "";
  const bool has_peer_ratio = cuda != nullptr && peer != nullptr && !reason_against_ratio(*cuda, *peer);

  std::vector<Row> rows{{"algorithm", "outputs", "cpu ms", "gl ms", "cuda ms", "cuda-sim ms", "peer ms",
                         "gl / cuda", "peer / cuda"}};
  for (const Comparison& comparison : results.comparisons) {
    Row& row = rows.emplace_back(Row{comparison.workload.algorithm, verdict_text(comparison)});
    for (const char* const backend : {"cpu", "gl", "cuda", "cuda-sim", "peer"}) {
      const Result* const best = champion(comparison, backend);
      row.push_back(best == nullptr ? "" : three_digits(median_of(*best)));
    }
    const Result* const kernel = champion(comparison, "cuda");
    row.push_back(no_ratio ? "" : ratio(champion(comparison, "gl"), kernel));
    row.push_back(has_peer_ratio ? ratio(champion(comparison, "peer"), kernel) : "");
  }
  drop_empty_columns(rows);

  std::string text = "\nSide by side: each backend's tuned variant, or else its fastest\n" + lay_out(rows, 2);
  if (has_duel)
    text +=
        no_ratio ? fmt::format("There is no speed-up to show: {}.\n", *no_ratio) : ceilings_text(*gl, *rival);
  return text + tally_of(results);
}

}  // namespace gpuduel::app

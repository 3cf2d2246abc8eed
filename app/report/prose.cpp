// What the measurements mean, and where they come from.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/replay.hpp"
#include "report/tables.hpp"

namespace gpuduel::app::report {
namespace {

Cell tally_of(const Outline& outline) {
  int passed = 0;
  int wrong = 0;
  int skipped = 0;
  const bool has_a_truth = std::ranges::any_of(
      outline.entries, [](const Entry& entry) { return !entry.main->workload.truth.empty(); });
  for (const Origin& origin : outline.origins) {
    const Tally tally = gpuduel::tally_of(*origin.results);
    passed += tally.passed;
    wrong += tally.wrong;
    skipped += tally.skipped;
  }
  Cell cell{.text = fmt::format("{} of {}", passed, passed + wrong),
            .aside = joined({has_a_truth ? "results agree with the truth" : "results equal the CPU reference",
                             wrong > 0 ? fmt::format("{} wrong or failed", wrong) : "",
                             skipped > 0 ? fmt::format("{} more skipped", skipped) : ""},
                            "; ")};
  if (passed + wrong > 0) cell.tone = wrong > 0 ? Tone::bad : Tone::good;
  return cell;
}

std::string caveat_on_hardware(const Results& results) {
  if (!results.equal_share) return "";
  const EqualShare& share = *results.equal_share;
  const std::string reach = reach_sentence(share);
  if (share.held_multiprocessors == 0) {
    return fmt::format("{} The speed-ups include that, and cannot be split: {}.", reach, share.problem);
  }
  return fmt::format(
      "{} CUDA therefore ran again on {}, an equal share. Its lead there is the programming model's, and the "
      "rest is hardware.",
      reach, share.held_multiprocessors);
}

/// A lead over a textbook variant must not be quoted as a lead over the model.
std::string caveat_on_stand_ins(const Outline& outline, const Results& results) {
  std::map<std::string, std::vector<std::string>> algorithms;
  for (const Entry& entry : outline.entries) {
    if (entry.origin.results != &results) continue;
    const std::string stand_ins = analyse(*entry.main, results).stand_ins;
    if (!stand_ins.empty()) add_once(algorithms[stand_ins], entry.algorithm());
  }
  if (algorithms.empty()) return "";
  std::vector<std::string> cases;
  cases.reserve(algorithms.size());
  for (const auto& [stand_ins, names] : algorithms) cases.push_back(stand_ins + " for " + joined(names));
  return fmt::format("A tuned variant did not run, so the speed-up is the time of {}.", joined(cases, "; "));
}

}  // namespace

std::string subtitle_of(const Outline& outline) {
  std::vector<std::string> cards;
  std::vector<std::string> days;
  for (const Origin& origin : outline.origins) {
    add_once(cards, origin.card);
    const std::string& date = origin.results->provenance.date;
    add_once(days, date.substr(0, date.find('T')));
  }
  return joined({joined(cards), joined(days)}, " · ");
}

std::vector<Cell> headlines_of(const Outline& outline) {
  std::vector<Cell> headlines{tally_of(outline)};
  if (outline.origins.size() > 1) return headlines;  // A mean over different cards would describe none.
  std::vector<SpeedUp> speed_ups;
  for (const Entry& entry : outline.entries) {
    if (const auto tuned = analyse(*entry.main, *entry.origin.results).speed_up) speed_ups.push_back(*tuned);
  }
  const std::optional<SpeedUp> mean = mean_of(speed_ups);
  if (!mean) return headlines;
  const std::string over = speed_ups.size() > 1 ? fmt::format("geometric mean of {}", speed_ups.size()) : "";
  headlines.push_back({factor_text(mean->total), joined({"CUDA's speed-up over GL", over})});
  if (mean->programming_model) {
    headlines.push_back({factor_text(*mean->programming_model), "of it from the programming model"});
    headlines.push_back({factor_text(*mean->hardware_share), "from hardware that shaders are not given"});
  }
  return headlines;
}

std::vector<std::string> caveats_of(const Outline& outline) {
  std::vector<std::string> texts;
  std::map<std::string, std::vector<std::string>> labels;
  for (const Origin& origin : outline.origins) {
    const std::string unfinished = "The run was interrupted. This is what it had finished.";
    for (const std::string& text :
         {origin.results->is_complete ? "" : unfinished, same_gpu_sentence(*origin.results),
          caveat_on_hardware(*origin.results), caveat_on_stand_ins(outline, *origin.results)}) {
      if (text.empty()) continue;
      add_once(texts, text);
      labels[text].push_back(origin.label);
    }
  }
  if (outline.origins.size() == 1) return texts;
  for (std::string& text : texts) text = fmt::format("For {}: {}", joined(labels[text], "; "), text);
  return texts;
}

std::string command_of(const Entry& entry) {
  const Workload& workload = entry.main->workload;
  const std::string& whole_run = entry.origin.results->provenance.command;
  const std::size_t program_end = whole_run.find(" compare");
  if (workload.arguments.empty()) return whole_run.find(" duel ") == std::string::npos ? "" : whole_run;
  std::vector<std::string> words{"compare", workload.algorithm};
  words.insert(words.end(), workload.arguments.begin(), workload.arguments.end());
  return (program_end == std::string::npos ? "gpuduel" : whole_run.substr(0, program_end)) + " " +
         shell_command(words);
}

Table method_table() {
  Table table{.columns = {{"Term", Content::names}, {"Meaning", Content::prose}}};
  const auto define = [&](const char* term, const char* meaning) {
    table.rows.push_back({{term}, {meaning}});
  };
  define("Outputs",
         "The output of the timed runs is checked against a CPU reference, or against the variant that is "
         "named as the truth. It is identical (the same bits), "
         "within-bound (a stated rounding bound) or consistent (statistical tests). What was skipped never "
         "counts as equal.");
  define("Variants",
         "Textbook is the same simple method on both sides. Tuned is the best that each model allows. A "
         "backend is represented by its tuned variant, or else by its fastest.");
  define("Times",
         "The median time of the computation alone, with the data on the device, after a warm-up and with "
         "caches flushed. Its 95% interval comes from ranks; with under six samples it is their range. "
         "Preparing, which includes compiling, uploading and downloading are timed apart.");
  define("Speed-up", "GL's time over CUDA's. It is given only when both ran on the same physical GPU.");
  define("Model × hardware",
         "Where the ceilings show that fragment shaders reach only a part of the GPU, CUDA runs again on as "
         "many multiprocessors. Model is GL's time over that run's. Hardware is that run's time over CUDA's "
         "on the whole GPU.");
  define(
      "Ceilings",
      "Each backend's best rates of reading, copying, scattering and arithmetic, measured in the same run. "
      "Shares of a ceiling and rooflines count the least bytes and operations that the work needs, never "
      "a variant's own traffic.");
  return table;
}

Table devices_table(const Results& results) {
  Table table{
      .columns = {{"Backend", Content::names}, {"Device", Content::prose}, {"Driver", Content::prose}}};
  for (const BackendRecord& backend : results.backends) {
    if (const std::optional<DeviceInfo>& device = backend.device) {
      table.rows.push_back(
          {{backend.name}, {device->name, std::string(name_of(device->kind))}, {device->driver}});
    } else {
      table.rows.push_back({{backend.name}, {"none", backend.problem, Tone::faint}});
    }
  }
  table.drop_empty_columns();
  return table;
}

Table ceilings_table(const Results& results) {
  Table table{.columns = {{"Ceilings", Content::names},
                          {"Read GB/s"},
                          {"Copy GB/s"},
                          {"Scatter G values/s"},
                          {"Arithmetic GFLOP/s"}}};
  const auto add = [&](const std::string& name, const std::optional<Ceilings>& ceilings) {
    if (!ceilings) return;
    std::vector<Cell> row{{name}};
    for (const double rate : {ceilings->read, ceilings->copy, ceilings->scatter, ceilings->arithmetic})
      row.push_back({three_digits(rate / 1e9)});
    table.rows.push_back(std::move(row));
  };
  for (const BackendRecord& backend : results.backends) add(backend.name, backend.ceilings);
  if (results.equal_share) add("cuda, equal share", results.equal_share->ceilings);
  return table;
}

Table provenance_table(const Origin& origin) {
  const Provenance& provenance = origin.results->provenance;
  std::vector<std::string> seeds;
  for (const Comparison& comparison : origin.results->comparisons) {
    if (comparison.workload.is_generated()) add_once(seeds, std::to_string(comparison.workload.seed));
  }
  Table table{.columns = {{"Run", Content::names}, {"As recorded", Content::prose}}};
  const auto add = [&](const char* name, const std::string& text) {
    if (!text.empty()) table.rows.push_back({{name}, {text}});
  };
  add("File", origin.file);
  add("Command", provenance.command);
  add("Started", provenance.date);
  add("Seeds", joined(seeds));
  add("Version", provenance.version);
  add("Compilers", joined({provenance.compiler, provenance.cuda_compiler}));
  add("Flags", provenance.flags);
  add("System", provenance.system);
  return table;
}

}  // namespace gpuduel::app::report

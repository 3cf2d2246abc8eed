// What the measurements mean, and where they come from.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/replay.hpp"
#include "report/tables.hpp"
#include "results/shards.hpp"

namespace gpuduel::app::report {
namespace {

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
  Tally tally;
  for (const Origin& origin : outline.origins) tally.add(*origin.results);
  const bool has_a_truth = std::ranges::any_of(
      outline.entries, [](const Entry& entry) { return !entry.main->workload.truth.empty(); });
  const int judged = tally.passed() + tally.wrong;
  Cell passed{
      .text = fmt::format("{} of {}", tally.passed(), judged),
      .aside = joined({has_a_truth ? "results agree with the truth" : "results agree with the CPU reference",
                       tally.wrong > 0 ? fmt::format("{} wrong or failed", tally.wrong) : "",
                       tally.skipped > 0 ? fmt::format("{} more skipped", tally.skipped) : ""},
                      "; ")};
  if (judged > 0) passed.tone = tally.wrong > 0 ? Tone::bad : Tone::good;
  return {passed,
          {std::to_string(tally.identical), "identical, to the bit"},
          {std::to_string(tally.within_bound), "within a stated rounding bound"},
          {std::to_string(tally.consistent), "consistent, by statistical tests"}};
}

std::vector<std::string> caveats_of(const Outline& outline) {
  std::vector<std::string> texts;
  std::map<std::string, std::vector<std::string>> labels;
  for (const Origin& origin : outline.origins) {
    const Results& results = *origin.results;
    for (const std::string& text :
         {sentences_on_what_is_lacking(results), same_gpu_sentence(results), hardware_sentences(results),
          sampling_sentences(results), caveat_on_stand_ins(outline, results)}) {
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
         "caches flushed, unless the run left them warm. Its 95% interval comes from ranks; with under six "
         "samples it is their range. "
         "Preparing, which includes compiling, uploading and downloading are timed apart.");
  define("Speed-up",
         "GL's time over CUDA's, so under 1 the shaders win. It is given only when both ran on the same "
         "physical GPU. With transfers, each time includes one upload and one download.");
  define("±",
         "A ratio's interval sets the ends of its times' 95% intervals against each other, the worst way. It "
         "shows the noise within this run, and not what another run or another choice of work would give.");
  define("Model",
         "What is left of the speed-up on equal hardware. Where fragment shaders reach only a part of the "
         "GPU, two controls estimate it. Held: CUDA runs on as few multiprocessors, but keeps its own way to "
         "memory. Wide: the same shaders run as compute dispatches on the whole GPU, each writing only its "
         "own texel. If the two are more than 10% apart, both are given, as a range.");
  define(
      "Ceilings",
      "Each backend's best rates of reading, copying, scattering and arithmetic, measured in the same run. "
      "A copy counts the bytes read and the bytes written. "
      "Shares of a ceiling and rooflines count the least bytes and operations that the work needs, never "
      "a variant's own traffic, so a search that must look at its input many times shows a share near 0.");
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
      row.push_back({rate > 0 ? three_digits(rate / 1e9) : ""});  // gl-wide cannot scatter.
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
  add("Caches", std::string(name_of(origin.results->cache)));
  add("Version", provenance.version);
  add("Compilers", joined({provenance.compiler, provenance.cuda_compiler}));
  add("Flags", provenance.flags);
  add("System", provenance.system);
  return table;
}

}  // namespace gpuduel::app::report

#include "lab/checking/results.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "core/words.hpp"
#include "results/wording.hpp"
#include "terminal/json_text.hpp"

namespace gpuduel::lab {
namespace {

using app::Json;
std::string indented(std::string_view text) {
  std::string lines;
  for (const std::string& line : split(text.substr(0, text.find_last_not_of('\n') + 1), '\n'))
    lines += line.empty() ? "\n" : "        " + line + '\n';
  return lines;
}

std::string simulator_text(const PartResult& part) {
  return (part.notes.empty() ? "" : indented(part.notes)) + counts_text(part.counts, part.solution_counts);
}

std::string times_text(const PartResult& part) {
  if (!part.timing_problem.empty())
    return fmt::format("  not timed: size {} fails, which costs no points\n{}", part.timed_size,
                       indented(part.timing_problem));
  if (part.times.empty()) return "";
  const double yours = part.times.at("yours");
  std::string text = fmt::format("  time at size {}: yours {} ms", part.timed_size, three_digits(yours));
  for (const auto& [variant, milliseconds] : part.times) {
    if (variant == "yours") continue;
    text += fmt::format("; {} {} ms (yours takes {}x as long)", variant, three_digits(milliseconds),
                        three_digits(yours / milliseconds));
  }
  return text + '\n';
}

}  // namespace

bool PartResult::passed() const { return std::ranges::all_of(tests, &TestResult::passed); }

Results shown_results(Results results) {
  for (PartResult& part : results) std::erase_if(part.tests, std::mem_fn(&TestResult::is_hidden));
  return results;
}

Score score_of(const Results& results) {
  Score score;
  for (const PartResult& part : results) {
    for (const TestResult& test : part.tests) {
      score.earned += test.passed ? test.points : 0;
      score.possible += test.points;
      score.passed_tests += test.passed ? 1 : 0;
      ++score.tests;
    }
  }
  return score;
}

std::string part_text(const PartResult& part, bool in_full) {
  std::string text = fmt::format("{}, on {}\n", part.name, part.device);
  bool explains = true;
  for (const TestResult& test : part.tests) {
    if (test.passed) {
      text += fmt::format("  pass  {}: {}\n", test.name, test.output);
    } else if (explains) {
      text += fmt::format("  FAIL  {}\n{}", test.name, indented(test.output));
      explains = in_full && !test.is_in_source;
    } else {
      text += fmt::format("  FAIL  {}{}\n", test.name, test.size.empty() ? "" : ", at size " + test.size);
    }
  }
  return text + simulator_text(part) + times_text(part) + '\n';
}

std::string score_text(const Results& results) {
  const Score score = score_of(results);
  return fmt::format("{} of {} tests pass: {:g} of {:g} points.\n", score.passed_tests, score.tests,
                     score.earned, score.possible);
}

std::string results_json(const Results& results, const std::string& remarks,
                         const std::map<std::string, std::string>& extra) {
  const Score score = score_of(results);
  const Results shown = shown_results(results);
  // Gradescope shows this at once, so it must not tell how the hidden tests went.
  std::string output = remarks + score_text(shown);
  if (score_of(shown).tests < score.tests) output += "Hidden tests are not counted in that.\n";
  for (const PartResult& part : results) {
    if (const std::string text = simulator_text(part); !text.empty())
      output += '\n' + part.name + '\n' + text;
  }
  Json json{{"score", score.earned},
            {"max_score", score.possible},
            {"output", output},
            // Students' file names and printing reach these, and Gradescope would take them for HTML.
            {"output_format", "text"},
            {"test_output_format", "text"},
            {"tests", Json::array()},
            {"extra_data", {{"format", 1}}}};
  for (const auto& [key, value] : extra) json["extra_data"][key] = value;
  for (const PartResult& part : results) {
    for (const TestResult& test : part.tests) {
      json["tests"].push_back({{"name", test.name},
                               {"score", test.passed ? test.points : 0},
                               {"max_score", test.points},
                               {"status", test.passed ? "passed" : "failed"},
                               {"output", test.output}});
      if (test.is_hidden) json["tests"].back()["visibility"] = "after_published";
    }
    Json entry{{"name", part.name}, {"backend", part.backend}, {"device", part.device}};
    if (!part.times.empty()) entry["timed_size"] = part.timed_size;
    for (const auto& [variant, milliseconds] : part.times) entry["milliseconds"][variant] = milliseconds;
    if (!part.counts.values.empty()) {
      entry["counted_size"] = part.counts.size;
      entry["counts"] = part.counts.values;
    }
    if (!part.solution_counts.values.empty()) entry["solution_counts"] = part.solution_counts.values;
    json["extra_data"]["parts"].push_back(std::move(entry));
  }
  return app::json_text(json) + '\n';
}

}  // namespace gpuduel::lab

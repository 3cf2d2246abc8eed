#include "lab/grading/grade_book.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/output_file.hpp"
#include "formats/text/json_field.hpp"
#include "lab/grading/grading.hpp"

namespace gpuduel::lab {
namespace {

using formats::JsonField;

/// Of several processes that try at once, one writes its `content`, which only the owner may read. All get
/// that.
std::string write_once(const fs::path& path, const std::string& content) {
  const int claim = open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (claim >= 0) {
    close(claim);
    write_folder(path.parent_path(), {{path.filename(), content}});
  } else if (errno != EEXIST) {
    throw InputError("cannot write " + path.string() + ": " + std::strerror(errno));
  }
  for (int tries = 0; tries < 100; ++tries) {
    if (std::string written = read_file(path); !written.empty()) return written;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  throw InputError(path.string() + " is empty; grade into another folder");
}

/// Only the compiler can tell a header that was not handed in from one of the system's.
bool lacks_header(const Results& results) {
  const auto says_so = [](const TestResult& test) {
    constexpr const char* by_gcc_clang_and_gl[]{": No such file or directory", "' file not found",
                                                "' is not one of this lab's files"};
    return test.is_in_source && std::ranges::any_of(by_gcc_clang_and_gl, [&](const char* complaint) {
             return test.output.find(complaint) != std::string::npos;
           });
  };
  return std::ranges::any_of(
      results, [&](const PartResult& part) { return std::ranges::any_of(part.tests, says_so); });
}

/// Quoted, and never read as a formula by a spreadsheet.
std::string csv_field(const std::string& text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  // Some spreadsheets split at semicolons.
  return field.find_first_of(",;\"\t\n\r") == std::string::npos ? field : '"' + field + '"';
}

std::string csv_line(const Attempt& attempt, const std::optional<Grade>& grade, std::size_t tests) {
  const std::string scores = grade ? fmt::format("{:g},{:g},{},{:g}", grade->score, grade->max_score,
                                                 grade->attention.empty() ? "graded" : "needs attention",
                                                 fmt::join(grade->test_scores, ","))
                                   : ",,not graded" + std::string(tests, ',');
  const Student& student = attempt.student;
  return fmt::format("{},{},{},{},{},{}\n", csv_field(student.name), scores, csv_field(student.id),
                     student.is_late ? "late" : "", csv_field(grade ? grade->attention : ""),
                     csv_field(fmt::format("{}", fmt::join(origins_in_words(attempt.submission), "; "))));
}

}  // namespace

GradeBook::GradeBook(fs::path folder, std::string lab, std::optional<std::uint64_t> seed)
    : folder_(std::move(folder)), lab_(std::move(lab)) {
  make_folder(folder_);
  const fs::path path = folder_ / "grading.json";
  const std::string fresh =
      fmt::format("{{\"format\": 1, \"lab\": \"{}\", \"seed\": {}}}\n", lab_, seed.value_or(secret_seed()));
  const JsonField kept = JsonField::parse(write_once(path, fresh), path);
  seed_ = kept["seed"].as<std::uint64_t>();
  if (kept["lab"].as<std::string>() != lab_ || seed.value_or(seed_) != seed_)
    throw InputError(folder_.string() +
                     " holds grades for another lab or another seed; choose another folder");
}

std::optional<Grade> GradeBook::find(const Attempt& attempt) const {
  try {
    const fs::path path = folder_of(attempt.student) / "results.json";
    const JsonField stored = JsonField::parse(read_file(path), path);
    if (stored["extra_data"]["stamp"].as<std::string>() != attempt.stamp) return {};
    Grade grade{.score = stored["score"].as<double>(), .max_score = stored["max_score"].as<double>()};
    for (const JsonField& test : stored["tests"].items())
      grade.test_scores.push_back(test["score"].as<double>());
    stored["extra_data"].read_optional("attention", grade.attention);
    return grade;
  } catch (const InputError&) {
    return {};
  }
}

void GradeBook::record(const Attempt& attempt, const Results& results) const {
  std::vector<std::string> doubts = attempt.submission.doubts;
  if (lacks_header(results)) doubts.emplace_back("a file that the code includes is missing");
  std::string remarks;
  for (const std::string& origin : origins_in_words(attempt.submission)) remarks += "Took " + origin + ".\n";
  for (const std::string& doubt : doubts) remarks += "Needs attention: " + doubt + ".\n";

  std::string feedback =
      fmt::format("{}: {}\n\n{}\n{}\n", lab_, attempt.student.name, remarks, score_text(results));
  for (const PartResult& part : results) feedback += part_text(part, true);
  const fs::path folder = folder_of(attempt.student);
  make_folder(folder);
  write_folder(folder / "files", attempt.submission.work);
  write_file(folder / "feedback.txt", feedback);

  std::map<std::string, std::string> extra{{"lab", lab_}, {"stamp", attempt.stamp}};
  if (!doubts.empty()) extra["attention"] = fmt::format("{}", fmt::join(doubts, "; "));
  // Last, because it marks the student as done.
  write_file(folder / "results.json", results_json(results, remarks, extra));
}

Grades GradeBook::write_table(const std::vector<Attempt>& attempts,
                              const std::vector<std::string>& tests) const {
  // Another process may finish meanwhile, and have its newer table replaced by this one. Looking again after
  // each write mends that with no lock, which a cluster's file system may not offer.
  for (std::string written;;) {
    Grades grades;
    std::string text = fmt::format("student,score,max_score,status,{},student_id,late,attention,files\n",
                                   fmt::join(tests, ","));
    for (const Attempt& attempt : attempts)
      text += csv_line(attempt, grades.emplace_back(find(attempt)), tests.size());
    if (text == written) return grades;
    write_file(table(), text);
    written = std::move(text);
  }
}

}  // namespace gpuduel::lab

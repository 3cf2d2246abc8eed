#include "lab/grading/grading.hpp"

#include <sched.h>
#include <sys/random.h>

#include <algorithm>
#include <atomic>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/results.hpp>
#include "formats/output_file.hpp"
#include "formats/text/json_field.hpp"
#include "lab/checking/testing.hpp"
#include "lab/grading/submission.hpp"
#include "lab/handout.hpp"

namespace gpuduel::lab {
namespace {

using formats::JsonField;

std::uint64_t remembered_seed(const Lab& lab, const GradingRequest& request) {
  const fs::path path = fs::path(request.out) / "grading.json";
  if (!fs::exists(path)) {
    const std::uint64_t seed = request.seed.value_or(secret_seed());
    make_folder(request.out);
    write_file(path, fmt::format("{{\"format\": 1, \"lab\": \"{}\", \"seed\": {}}}\n", lab.name, seed));
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    return seed;
  }
  const JsonField earlier = JsonField::parse(read_file(path), path);
  const auto seed = earlier["seed"].as<std::uint64_t>();
  if (earlier["lab"].as<std::string>() != lab.name || request.seed.value_or(seed) != seed)
    throw InputError(request.out + " holds grades for another lab or another seed; choose another folder");
  return seed;
}

std::vector<std::string> student_names(const GradingRequest& request, app::Console& console) {
  if (!fs::is_directory(request.submissions)) throw InputError(request.submissions + " is not a folder");
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(request.submissions)) {
    const std::string name = entry.path().filename();
    if (std::error_code absent; fs::equivalent(entry, request.out, absent)) continue;
    if (entry.is_directory() && !name.starts_with('.')) {
      names.push_back(name);
    } else {
      console.note(fmt::format("'{}' is not a student's folder, and is not graded", name));
    }
  }
  if (names.empty()) throw InputError(request.submissions + " must hold one folder for each student");
  std::ranges::sort(names);
  return names;
}

/// Quoted, and never read as a formula by a spreadsheet.
std::string csv_field(const std::string& text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field.find_first_of(",\"\n\r") == std::string::npos ? field : '"' + field + '"';
}

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

class Grader {
 public:
  Grader(const Registry& registry, const Lab& lab, const std::vector<Target>& targets,
         const GradingRequest& request)
      : registry_(registry),
        lab_(lab),
        targets_(targets),
        request_(request),
        self_test_(open_lab(registry, installed(kit) / "self-test")),
        seed_(remembered_seed(lab, request)),
        solution_counts_(read_counts(lab.folder)) {}

  /// With the machine known to work, a failure of the lab's own code is the lab's fault. Keeps the solution's
  /// counts.
  void require_working_machine_and_lab() {
    const bool has_solution = !inside(lab_.files, "solution").empty();
    const Files work = stock_work(registry_, lab_, has_solution ? "solution" : "starter");
    for (const Target& target : targets_) {
      require_working(target, shared_.path() / "self-test");
      for (const PartResult& part : run_tests({.registry = registry_,
                                               .lab = lab_,
                                               .seed = seed_,
                                               .cache = shared_.path(),
                                               .is_counted = has_solution},
                                              target, work)) {
        if (has_solution) solution_counts_[part.name] = part.counts;
        if (has_solution ? part.passed() : !part.tests[0].is_in_source) continue;
        throw InputError(fmt::format("nobody was graded, because the lab's own {}:\n{}",
                                     has_solution ? "solution fails" : "starter does not compile",
                                     part_text(part, false)));
      }
    }
  }

  /// The rest of the student's line in grades.csv, and whether it was there already.
  std::pair<std::string, bool> grade(const std::string& student) const {
    const Submission submission = collect(lab_, fs::path(request_.submissions) / student);
    const fs::path folder = fs::path(request_.out) / "students" / student;
    const std::string stamp = stamp_of(submission);
    if (std::optional<std::string> line = stored_line(folder, stamp)) return {*line, true};

    fs::remove_all(folder);
    Results results;
    for (const Target& target : targets_) {
      for (PartResult& part : run_and_confirm(target, submission.work, folder))
        results.push_back(std::move(part));
    }
    std::string feedback =
        fmt::format("{}: {}\n\n{}{}\n", lab_.name, student, submission.remarks, score_text(results));
    for (const PartResult& part : results) feedback += part_text(part, true);
    make_folder(folder);
    write_file(folder / "feedback.txt", feedback);
    // Last, because it marks the student as done.
    write_file(folder / "results.json",
               results_json(results, submission.remarks, {{"lab", lab_.name}, {"stamp", stamp}}));
    return {stored_line(folder, stamp).value(), false};
  }

 private:
  void require_working(Target target, const fs::path& cache) const {
    target.consults_nvcc = false;  // An nvcc that does not work is ignored anyway.
    const std::string blame =
        fmt::format("{} is broken on this machine, which is no student's fault", target.backend);
    try {
      const Results results = run_tests({registry_, self_test_, seed_, cache}, target,
                                        stock_work(registry_, self_test_, "starter"));
      if (!results[0].passed())
        throw DeviceError("a program that is known to be right fails:\n" + results[0].tests[0].output);
    } catch (const Error& error) {
      throw DeviceError(blame + ": " + error.what());
    }
  }

  /// A failure counts only if the machine still works afterwards.
  Results run_and_confirm(const Target& target, const Files& work, const fs::path& folder) const {
    const ScratchFolder own;
    const bool has_own_module = target.side == "cuda";
    Results results = run_tests({.registry = registry_,
                                 .lab = lab_,
                                 .seed = seed_,
                                 .cache = has_own_module ? own.path() : shared_.path(),
                                 .pictures = folder,
                                 .replay = "gpuduel lab check .",
                                 .is_counted = true,
                                 .solution_counts = solution_counts_},
                                target, work);
    if (std::ranges::all_of(results, &PartResult::passed)) return results;
    const bool doubts_compiler = has_own_module && results[0].tests[0].is_in_source;
    require_working(target, (doubts_compiler ? own.path() : shared_.path()) / "self-test");
    return results;
  }

  /// Of everything that a grade depends on, except the seed, which is one for the whole folder.
  std::string stamp_of(const Submission& submission) const {
    Files all = moved_into(lab_.files, "lab");
    all.merge(moved_into(submission.work, "work"));
    all["remarks"] = submission.remarks;
    all["version"] = version();
    for (const Target& target : targets_) all["backend/" + target.side] = target.backend;
    return fingerprint(all);
  }

  static std::optional<std::string> stored_line(const fs::path& folder, const std::string& stamp) {
    try {
      const JsonField stored = JsonField::parse(read_file(folder / "results.json"), "results.json");
      if (stored["extra_data"]["stamp"].as<std::string>() != stamp) return {};
      std::string line =
          fmt::format("{:g},{:g},graded", stored["score"].as<double>(), stored["max_score"].as<double>());
      for (const JsonField& test : stored["tests"].items())
        line += fmt::format(",{:g}", test["score"].as<double>());
      return line;
    } catch (const InputError&) {
      return {};  // Absent or damaged, so the student is graded again.
    }
  }

  const Registry& registry_;
  const Lab& lab_;
  const std::vector<Target>& targets_;
  const GradingRequest& request_;
  Lab self_test_;
  std::uint64_t seed_;
  CountsByPart solution_counts_;
  ScratchFolder shared_;
};

}  // namespace

std::uint64_t secret_seed() {
  std::uint64_t seed = 0;
  if (getentropy(&seed, sizeof seed) != 0)
    throw DeviceError("the system gives no random numbers; pass --seed");
  return seed >> 11;  // What every reader of JSON keeps exactly.
}

void grade(const Registry& registry, const Lab& lab, const std::vector<Target>& targets,
           const GradingRequest& request, app::Console& console) {
  const std::vector<std::string> students = student_names(request, console);
  Grader grader(registry, lab, targets, request);
  grader.require_working_machine_and_lab();

  const std::vector<std::string> tests = test_names(lab, targets);
  std::vector<std::string> lines(students.size(), ",,not graded" + std::string(tests.size(), ','));
  std::atomic<std::size_t> next = 0;
  std::atomic<int> graded = 0;
  std::atomic<int> kept = 0;
  std::mutex mutex;
  std::exception_ptr first_error;
  const auto grade_some = [&] {
    for (std::size_t i = next++; i < students.size(); i = next++) {
      console.progress(static_cast<double>(i) / static_cast<double>(students.size()), "grading");
      try {
        const auto [line, was_there] = grader.grade(students[i]);
        lines[i] = line;
        ++(was_there ? kept : graded);
      } catch (const std::exception& error) {
        // One unreadable folder need not hold up the class, but a broken machine must.
        const bool stops_all = dynamic_cast<const DeviceError*>(&error) != nullptr;
        if (stops_all) next = students.size();
        console.note(fmt::format("'{}' is not graded", students[i]));
        const std::scoped_lock lock(mutex);
        if (!first_error || stops_all) first_error = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> threads(std::min<std::size_t>(usable_cores(), students.size()));
    for (std::jthread& thread : threads) thread = std::jthread(grade_some);
  }

  std::string table = fmt::format("student,score,max_score,status,{}\n", fmt::join(tests, ","));
  for (std::size_t i = 0; i < students.size(); ++i) table += csv_field(students[i]) + ',' + lines[i] + '\n';
  const fs::path grades = fs::path(request.out) / "grades.csv";
  write_file(grades, table);
  console.print(fmt::format("Of {} students, {} were graded now and {} before: {}\n", students.size(),
                            graded.load(), kept.load(), grades.string()));
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace gpuduel::lab

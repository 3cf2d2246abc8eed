#include "lab/grading/grading.hpp"

#include <sched.h>
#include <sys/random.h>

#include <algorithm>
#include <atomic>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/shard.hpp"
#include "lab/checking/testing.hpp"
#include "lab/grading/grade_book.hpp"
#include "lab/handout.hpp"

namespace gpuduel::lab {
namespace {

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

class Grader {
 public:
  Grader(const Registry& registry, const Lab& lab, const std::vector<Target>& targets, const GradeBook& book)
      : registry_(registry),
        lab_(lab),
        targets_(targets),
        book_(book),
        self_test_(open_lab(registry, installed(kit) / "self-test")),
        seed_(book.seed()),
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

  void grade(const Attempt& attempt) const {
    const fs::path folder = book_.folder_of(attempt.student);
    fs::remove_all(folder);
    Results results;
    for (const Target& target : targets_) {
      for (PartResult& part : run_and_confirm(target, attempt.submission.work, folder))
        results.push_back(std::move(part));
    }
    book_.record(attempt, results);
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
                                 .solution_counts = solution_counts_,
                                 .problem_cache = shared_.path()},
                                target, work);
    if (std::ranges::all_of(results, &PartResult::passed)) return results;
    const bool doubts_compiler = has_own_module && results[0].tests[0].is_in_source;
    require_working(target, (doubts_compiler ? own.path() : shared_.path()) / "self-test");
    return results;
  }

  const Registry& registry_;
  const Lab& lab_;
  const std::vector<Target>& targets_;
  const GradeBook& book_;
  Lab self_test_;
  std::uint64_t seed_;
  CountsByPart solution_counts_;
  ScratchFolder shared_;
};

std::vector<Attempt> read_attempts(const Registry& registry, const Lab& lab,
                                   const std::vector<Target>& targets, const GradingRequest& request,
                                   app::Console& console) {
  Files starter = stock_work(registry, lab, "starter");
  std::erase_if(starter, [&](const auto& file) {
    return std::ranges::none_of(targets, [&](const Target& target) { return is_for(target, file.first); });
  });
  Files rules{{"lab", fingerprint(lab.files)}, {"version", std::string(version())}};
  for (const Target& target : targets) rules["backend/" + target.side] = target.backend;

  std::vector<Attempt> attempts;
  for (HandIn& hand_in : read_download(request.submissions, request.out, console)) {
    Submission submission = collect(starter, std::move(hand_in.files));
    Files stamped = rules;
    stamped["work"] = fingerprint(submission.work);
    stamped["remarks"] = fmt::format("{} {}", origins_in_words(submission), submission.doubts);
    attempts.push_back({std::move(hand_in.student), std::move(submission), fingerprint(stamped)});
  }
  return attempts;
}

struct Progress {
  int graded = 0;
  std::exception_ptr first_error;
};

Progress grade_on_all_cores(const Grader& grader, const std::vector<const Attempt*>& attempts,
                            app::Console& console) {
  Progress progress;
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  const auto grade_some = [&] {
    for (std::size_t i = next++; i < attempts.size(); i = next++) {
      console.progress(static_cast<double>(i) / static_cast<double>(attempts.size()), "grading");
      try {
        grader.grade(*attempts[i]);
        const std::scoped_lock lock(mutex);
        ++progress.graded;
      } catch (const std::exception& error) {
        // One student's folder that cannot be written need not hold up the class, but a broken machine must.
        const bool stops_all = dynamic_cast<const DeviceError*>(&error) != nullptr;
        if (stops_all) next = attempts.size();
        console.note(fmt::format("'{}' is not graded", attempts[i]->student.label));
        const std::scoped_lock lock(mutex);
        if (!progress.first_error || stops_all) progress.first_error = std::current_exception();
      }
    }
  };
  std::vector<std::jthread> threads(std::min<std::size_t>(usable_cores(), attempts.size()));
  for (std::jthread& thread : threads) thread = std::jthread(grade_some);
  threads.clear();
  return progress;
}

std::string unfinished_shards_text(const Grades& grades, int count) {
  std::vector<std::string> shards;
  for (Shard shard{.count = count}; shard.number <= std::min<Index>(count, std::ssize(grades));
       ++shard.number) {
    bool is_finished = true;
    for (Index place = 0; place < std::ssize(grades); ++place) {
      if (shard.has(place) && !grades[place]) is_finished = false;
    }
    if (!is_finished) shards.push_back(to_text(shard));
  }
  return shards.empty() ? "All shards have finished.\n"
                        : fmt::format("Shards that have not finished: {}\n", fmt::join(shards, ", "));
}

std::string attention_text(const std::vector<Attempt>& attempts, const Grades& grades) {
  std::string lines;
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    if (grades[i] && !grades[i]->attention.empty())
      lines += fmt::format("  {}: {}\n", attempts[i].student.label, grades[i]->attention);
  }
  return lines.empty() ? "" : "These need attention:\n" + lines;
}

}  // namespace

std::uint64_t secret_seed() {
  std::uint64_t seed = 0;
  if (getentropy(&seed, sizeof seed) != 0)
    throw DeviceError("the system gives no random numbers; pass --seed");
  return seed >> 11;  // What every reader of JSON keeps exactly.
}

void grade(const Registry& registry, const Lab& lab, const std::vector<Target>& targets,
           const GradingRequest& request, app::Console& console) {
  const std::vector<Attempt> attempts = read_attempts(registry, lab, targets, request, console);
  const GradeBook book(request.out, lab.name, request.seed);
  int own = 0;
  std::vector<const Attempt*> ungraded;
  for (Index place = 0; place < std::ssize(attempts); ++place) {
    if (request.shard && !request.shard->has(place)) continue;
    ++own;
    if (!book.find(attempts[place])) ungraded.push_back(&attempts[place]);
  }
  Grader grader(registry, lab, targets, book);
  if (!ungraded.empty()) grader.require_working_machine_and_lab();
  const Progress progress = grade_on_all_cores(grader, ungraded, console);

  const Grades grades = book.write_table(attempts, test_names(lab, targets));
  console.print(
      fmt::format("Of {} {}{}, {} {} graded now and {} before: {}\n", own, own == 1 ? "student" : "students",
                  request.shard ? " in shard " + to_text(*request.shard) : "", progress.graded,
                  progress.graded == 1 ? "was" : "were", own - std::ssize(ungraded), book.table().string()));
  if (request.shard) console.print(unfinished_shards_text(grades, request.shard->count));
  console.print(attention_text(attempts, grades));
  if (progress.first_error) std::rethrow_exception(progress.first_error);
}

}  // namespace gpuduel::lab

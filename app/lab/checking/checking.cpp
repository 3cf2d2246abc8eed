#include "lab/checking/checking.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lab/checking/testing.hpp"
#include "lab/grading/grading.hpp"
#include "lab/handout.hpp"
#include "lab/own_headers.hpp"

namespace gpuduel::lab {
namespace {

constexpr const char* pictures_subfolder = "differences";

/// An instructor checks the lab's own folder, where the solution stands for a student's work.
bool is_labs_own(const fs::path& folder) {
  return !fs::exists(folder / lab_subfolder / "lab.json") && fs::exists(folder / "lab.json");
}

Lab lab_of(const Registry& registry, const fs::path& folder) {
  if (is_labs_own(folder)) return open_lab(registry, folder);
  if (!fs::exists(folder / lab_subfolder / "lab.json"))
    throw InputError(folder.string() + " was not made by `gpuduel lab start`: it has no lab/lab.json");
  return open_lab(registry, folder / lab_subfolder);
}

class StudentFolder {
 public:
  StudentFolder(const Registry& registry, const CheckRequest& request)
      : registry_(registry),
        request_(request),
        folder_(request.folder),
        lab_(lab_of(registry, folder_)),
        targets_(choose_targets(registry, lab_, request.backends)),
        seed_(request.seed.value_or(secret_seed() % 1'000'000)) {
    const std::vector<std::string> names = test_names(lab_, targets_);
    if (std::ranges::none_of(names, [&](const std::string& name) { return selects(request.test, name); }))
      throw InputError(
          fmt::format("--test: there is no '{}'; there are {}", request.test, fmt::join(names, ", ")));
    write_folder(cache(), {{".gitignore", "*\n"}});
  }

  const Lab& lab() const { return lab_; }
  const std::vector<Target>& targets() const { return targets_; }
  fs::path cache() const { return folder_ / cache_subfolder; }

  Files work_for(const Target& target) const {
    if (is_labs_own(folder_)) return stock_work(registry_, read_lab(folder_), "solution");
    Files work;
    for (const std::string& name : lab_.student_files) {
      if (is_for(target, name) && fs::is_regular_file(folder_ / name)) work[name] = read_file(folder_ / name);
    }
    return with_own_headers(std::move(work), [&](const std::string&, const std::string& header) {
      return fs::is_regular_file(folder_ / header) ? std::optional(read_file(folder_ / header))
                                                   : std::nullopt;
    });
  }

  Results run_tests(const Target& target, const Files& work, bool measures) const {
    const fs::path pictures = folder_ / pictures_subfolder;
    std::error_code absent_or_in_use;
    for (const std::string& test : test_names(lab_, {target})) {
      if (selects(request_.test, test)) fs::remove(pictures / picture_name(test), absent_or_in_use);
    }
    if (fs::is_directory(pictures)) fs::remove(pictures, absent_or_in_use);
    return lab::run_tests(
        {.registry = registry_,
         .lab = lab_,
         .seed = seed_,
         .cache = cache(),
         .pictures = pictures,
         .pictures_as_shown = pictures,
         .replay = fmt::format("gpuduel lab check {} --seed {}", shell_word(request_.folder), seed_),
         .only = request_.test,
         .size = request_.size,
         .is_timed = measures,
         .is_counted = measures,
         .solution_counts = read_counts(lab_.folder)},
        target, work);
  }

  std::string json_of(const Results& results) const {
    return results_json(results, "", {{"lab", lab_.name}, {"seed", std::to_string(seed_)}});
  }

 private:
  const Registry& registry_;
  const CheckRequest& request_;
  fs::path folder_;
  Lab lab_;
  std::vector<Target> targets_;
  std::uint64_t seed_;
};

/// What a side's files were when it was last checked, and how that went.
struct Checked {
  Files work;
  Results results;
};

/// Checks the sides whose files have changed. Returns whether all tests pass, or nothing if none had.
std::optional<bool> check_changes(const StudentFolder& folder, std::map<std::string, Checked>& sides,
                                  bool json, app::Console& console) {
  bool is_changed = false;
  Results all;
  for (const Target& target : folder.targets()) {
    const Files work = folder.work_for(target);
    if (!sides.contains(target.side) || sides[target.side].work != work) {
      is_changed = true;
      sides[target.side] = {work, folder.run_tests(target, work, true)};
      for (const PartResult& part : sides[target.side].results)
        console.print(json ? "" : part_text(part, false));
    }
    std::ranges::copy(sides[target.side].results, std::back_inserter(all));
  }
  if (!is_changed) return {};
  console.print(json ? folder.json_of(all) : score_text(all));
  return std::ranges::all_of(all, &PartResult::passed);
}

/// Shows one hint more than last time.
std::string next_hints(const std::vector<std::string>& hints, const fs::path& cache,
                       const std::string& part) {
  if (hints.empty()) return fmt::format("{} does not pass yet, and the lab has no hints for it.\n", part);
  const std::string tally = "hints/" + part + ".shown";  // One mark for each hint that has been shown.
  const std::size_t shown =
      std::min((fs::exists(cache / tally) ? fs::file_size(cache / tally) : 0) + 1, hints.size());
  write_folder(cache, {{tally, std::string(shown, '|')}});
  return fmt::format("{} does not pass yet. It has {} hints.\n\n{}\n{}", part, hints.size(),
                     fmt::join(std::span(hints).first(shown), "\n\n"),
                     shown < hints.size() ? "\nAsk again for a stronger one.\n" : "");
}

}  // namespace

int check(const Registry& registry, const CheckRequest& request, app::Console& console) {
  const StudentFolder folder(registry, request);
  std::map<std::string, Checked> sides;
  if (!request.watch)
    return check_changes(folder, sides, request.json, console) == true ? app::fine : app::outputs_differ;

  while (true) {
    if (check_changes(folder, sides, request.json, console).has_value())
      console.note("watching for changes; Ctrl-C ends this");
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
  }
}

int hint(const Registry& registry, const CheckRequest& request, app::Console& console) {
  const StudentFolder folder(registry, request);
  for (const Target& target : folder.targets()) {
    for (const PartResult& part : folder.run_tests(target, folder.work_for(target), false)) {
      if (part.passed()) continue;
      const std::string& test = std::ranges::find(part.tests, false, &TestResult::passed)->name;
      const std::string& subject = hints_for(registry, folder.lab(), test).empty() ? part.name : test;
      console.print(next_hints(hints_for(registry, folder.lab(), subject), folder.cache(), subject));
      return app::fine;
    }
  }
  console.print("These tests all pass, so there is no hint to give. The handout's questions are next.\n");
  return app::fine;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._-+").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace gpuduel::lab

#include "lab/checking/testing.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/generate.hpp>
#include <gpuduel/option.hpp>

#include "compare/timing.hpp"
#include "lab/checking/case_maker.hpp"
#include "lab/checking/limits.hpp"
#include "lab/checking/student_program.hpp"
#include "lab/handout.hpp"

namespace gpuduel::lab {
namespace {

/// Sizes between those that passed and the one that failed, along one axis at a time, smallest first.
std::vector<std::string> sizes_to_try(const Shape& failing, const std::vector<Shape>& passing) {
  constexpr Index most_per_axis = 12;
  std::vector<Shape> shapes;
  for (std::size_t axis = 0; axis < failing.size(); ++axis) {
    Shape shape = failing;
    Index passes = 0;
    for (shape[axis] = failing[axis] - 1; shape[axis] > 0 && passes == 0; --shape[axis]) {
      if (std::ranges::count(passing, shape) > 0) passes = shape[axis];
    }
    const Index step = ceil_div(failing[axis] - passes, most_per_axis);
    for (shape[axis] = failing[axis] - 1; shape[axis] > passes; shape[axis] -= step) shapes.push_back(shape);
    if (step > 1 && shapes.back()[axis] > passes + 1) {
      shape[axis] = passes + 1;
      shapes.push_back(shape);
    }
  }
  std::ranges::sort(shapes, {}, element_count);
  std::vector<std::string> sizes;
  sizes.reserve(shapes.size());
  for (const Shape& shape : shapes) sizes.push_back(fmt::format("{}", fmt::join(shape, "x")));
  return sizes;
}

std::string counted(long count, const Target& target) {
  return fmt::format("{} {}{}", count, target.side == "gl" ? "pass" : "launch", count == 1 ? "" : "es");
}

/// At the largest size of the last test that students have for their kernels. The seed is fixed, so that the
/// solution's counts are of the same input.
Counts count_task(const Task& task, CaseMaker& maker, StudentProgram& program) {
  const Test* test = nullptr;
  for (const Test& one : task.tests) {
    if (!one.is_hidden && one.runs_on("cuda")) test = &one;
  }
  if (test == nullptr) return {};
  const Outcome outcome = program.run(maker.make(task, *test, {test->sizes.back()}, {1}), Measure::counts);
  return outcome.failure ? Counts{} : sum_launches(outcome.launches, test->sizes.back());
}

/// What the tasks of one side share.
class Side {
 public:
  Side(const TestSettings& settings, const Target& target, const Files& work)
      : settings_(settings),
        work_(work),
        maker_(settings.registry, settings.lab,
               settings.problem_cache.empty() ? settings.cache : settings.problem_cache),
        program_(settings.lab, target, work, settings.cache) {}

  const Files& work() const { return work_; }
  CaseMaker& maker() { return maker_; }
  StudentProgram& program() { return program_; }

  /// A GPU counts nothing, so there a test with limits goes to the simulator.
  StudentProgram& program_for(const Test& test) {
    if (test.limits.empty() || program_.target().backend != "cuda") return program_;
    if (!simulated_) simulated_.emplace(settings_.lab, simulator_, work_, settings_.cache);
    return *simulated_;
  }

  /// The first task that has given wrong values, if any has.
  std::string failed_task;

 private:
  const TestSettings& settings_;
  const Files& work_;
  CaseMaker maker_;
  StudentProgram program_;
  Target simulator_{.side = "cuda", .backend = "cuda-sim"};
  std::optional<StudentProgram> simulated_;
};

/// One task on one side.
class Part {
 public:
  Part(const TestSettings& settings, const Task& task, Side& side)
      : settings_(settings),
        task_(task),
        side_(side),
        program_(side.program()),
        result_{.name = task.name + "/" + program_.target().side, .backend = program_.target().backend} {}

  PartResult run() && {
    bool is_whole = settings_.size.empty();
    for (const Test& test : task_.tests) {
      if (!test.runs_on(program_.target().side)) continue;
      const std::string name = result_.name + "/" + test.name;
      if (selects(settings_.only, name)) {
        result_.tests.push_back(run_test(test, name));
      } else {
        is_whole = false;
      }
    }
    result_.device = program_.device();
    if (is_wrong_ && side_.failed_task.empty()) side_.failed_task = task_.name;
    if (!is_whole || is_wrong_ || result_.tests.empty()) return std::move(result_);
    if (settings_.is_timed && task_.timed && program_.is_on_gpu()) time();
    if (settings_.is_counted && result_.backend == "cuda-sim") {
      result_.counts = count_task(task_, side_.maker(), program_);
      if (const auto found = settings_.solution_counts.find(result_.name);
          found != settings_.solution_counts.end())
        result_.solution_counts = found->second;
    }
    return std::move(result_);
  }

 private:
  /// Each size runs twice with other values, so that an answer kept from the first is wrong for the second.
  std::vector<std::uint64_t> seeds() const {
    return {random_bits(settings_.seed, 0), random_bits(settings_.seed, 1)};
  }

  bool takes_given_size(const Test& test) const { return test.inputs.empty() && !settings_.size.empty(); }

  TestResult run_test(const Test& test, const std::string& name) {
    TestResult result{.name = name, .points = test.points, .is_hidden = test.is_hidden};
    if (!result_.tests.empty() && result_.tests.back().is_in_source) {
      result.output = result_.tests.back().output;
      result.is_in_source = true;
      return result;
    }

    const std::vector<std::string> sizes = takes_given_size(test) ? std::vector{settings_.size} : test.sizes;
    const bool is_limited = !test.limits.empty() && sizes.back() == test.sizes.back();
    StudentProgram& program = side_.program_for(test);
    Outcome outcome = program.run(side_.maker().make(task_, test, sizes, seeds()),
                                  is_limited ? Measure::counts : Measure::nothing);
    if (result_.notes.empty() && !test.is_hidden) result_.notes = outcome.notes;
    if (outcome.failure) {
      explain_failure(test, outcome, result);
      is_wrong_ = is_wrong_ || (!test.is_hidden && &program == &program_);
      return result;
    }

    const std::string at_size = test.inputs.empty() ? " at size " + sizes.back() : "";
    const LimitVerdict limits =
        is_limited ? judge_limits(test, program.target().side, outcome, side_.work()) : LimitVerdict{};
    result.passed = limits.is_met;
    if (!result.passed) {
      result.output = fmt::format("The values are right, but your code misses a limit{}.\n{}{}", at_size,
                                  limits.text, replay_text(test, name, ""));
      return result;
    }
    result.output = counted(outcome.last.dispatches, program.target()) + at_size;
    if (!test.limits.empty())
      result.output +=
          "; " + (is_limited ? limits.text : "its limits apply only at size " + test.sizes.back());
    if (!outcome.caveat.empty()) result.output += "; but " + outcome.caveat;
    return result;
  }

  void explain_failure(const Test& test, const Outcome& outcome, TestResult& result) {
    Failure failure = *outcome.failure;
    if (failure.is_in_source) {
      // What only the simulator cannot compile may still pass the other tests, on the GPU.
      result.is_in_source = &side_.program_for(test) == &program_;
      result.output = (result.is_in_source ? "" : "Limits are counted on the simulator.\n") + failure.text;
      return;
    }
    // The search costs a few more runs, so only the part's first failure gets one.
    const bool has_sizes = test.inputs.empty();
    const bool is_searched =
        has_sizes && !takes_given_size(test) && !failure.is_out_of_time && result_.passed();
    if (is_searched) failure = shrink(test, failure, outcome.passing_sizes);
    result.size = failure.size;
    if (has_sizes)
      result.output =
          fmt::format("{}: {}", is_searched ? "Smallest failing size" : "Failing size", failure.size);
    result.output += options_text(test) + failure.text + advice() + save_picture(outcome, result.name) +
                     replay_text(test, result.name, failure.size);
  }

  Failure shrink(const Test& test, Failure failure, const std::vector<std::string>& passing_sizes) {
    constexpr int most_rounds = 6;
    std::vector<Shape> passing;
    std::ranges::transform(passing_sizes, std::back_inserter(passing), parse_size);
    for (int round = 0; round < most_rounds; ++round) {
      const MadeCases made =
          side_.maker().try_to_make(task_, test, sizes_to_try(parse_size(failure.size), passing), seeds());
      for (const auto& [size, reason] : made.refusals) passing.push_back(parse_size(size));
      if (made.cases.empty()) break;
      const Outcome outcome = side_.program_for(test).run(made.cases);
      if (!outcome.failure || outcome.failure->is_out_of_time) break;
      failure = *outcome.failure;
      std::ranges::transform(outcome.passing_sizes, std::back_inserter(passing), parse_size);
    }
    return failure;
  }

  /// A student could not run a hidden test.
  std::string replay_text(const Test& test, const std::string& name, const std::string& size) const {
    if (test.is_hidden) return "";
    return fmt::format("Replay: {} --on {} --test {}{}\n", settings_.replay,
                       side_.program_for(test).target().backend, name, size.empty() ? "" : " --size " + size);
  }

  /// The task's own options are in the handout, so this has only those that the test changes.
  std::string options_text(const Test& test) const {
    std::string text = test.inputs.empty() ? "" : "The input is one of the lab's files";
    for (const auto& [option, value] : test.options) {
      if (!task_.options.contains(option) || task_.options.at(option) != value)
        text += fmt::format(", {} {}", option, value);
    }
    return text + '\n';
  }

  /// What else may lie behind the part's first failure.
  std::string advice() const {
    if (side_.failed_task.empty() || !result_.passed()) return "";
    return fmt::format("The task {} fails too. If this one builds on it, mend that first.\n",
                       side_.failed_task);
  }

  std::string save_picture(const Outcome& outcome, const std::string& test) const {
    if (!outcome.picture || settings_.pictures.empty()) return "";
    const std::string name = picture_name(test);
    make_folder(settings_.pictures);
    write_png(settings_.pictures / name, *outcome.picture);
    return fmt::format("Picture{} (expected, actual, wrong cells in red): {}\n",
                       outcome.picture_size.empty() ? "" : " at size " + outcome.picture_size,
                       (settings_.pictures_as_shown / name).string());
  }

  void time() {
    result_.timed_size = task_.timed->sizes.back();
    const std::vector<TestCase> cases =
        side_.maker().make(task_, *task_.timed, {result_.timed_size}, {settings_.seed});
    const Outcome outcome = program_.run(cases, Measure::time);
    if (outcome.failure) {
      result_.timing_problem = outcome.failure->text;
      return;
    }
    result_.times["yours"] = outcome.last.milliseconds;
    if (task_.algorithm.empty()) return;
    const std::any& input = cases.front().algorithms_input();
    const Target& target = program_.target();
    const Backend backend = target.gpu ? *target.gpu : settings_.registry.open(target.backend);
    for (const Variant& variant : settings_.registry.variants(task_.algorithm)) {
      if (variant.backend != target.backend || (variant.name != "textbook" && variant.name != "tuned"))
        continue;
      const Device::Scope scope(backend.device());
      Run run = backend.prepare(task_.algorithm, input, variant.name);
      run.upload(input);
      result_.times[variant.name] =
          measure(run.device(), {.run = [&] { return run.timed_compute(); }}, timing_budget_ms).timing.median;
    }
  }

  const TestSettings& settings_;
  const Task& task_;
  Side& side_;
  StudentProgram& program_;
  PartResult result_;
  /// A test that students have has failed, by more than a missed limit.
  bool is_wrong_ = false;
};

}  // namespace

Results run_tests(const TestSettings& settings, const Target& target, const Files& work) {
  const auto is_selected = [&](const std::string& test) { return selects(settings.only, test); };
  if (std::ranges::none_of(test_names(settings.lab, {target}), is_selected)) return {};

  Side side(settings, target, work);
  Results results;
  for (const Task& task : settings.lab.tasks) {
    PartResult part = Part(settings, task, side).run();
    if (!part.tests.empty()) results.push_back(std::move(part));
  }
  return results;
}

CountsByPart count_solution(const Registry& registry, const Lab& lab) {
  if (!lab.files.contains("cuda_driver.cpp") || inside(lab.files, "solution").empty())
    return read_counts(lab.folder);
  const Target target{.side = "cuda", .backend = "cuda-sim"};
  const ScratchFolder cache;
  StudentProgram program(lab, target, stock_work(registry, lab, "solution"), cache.path());
  CaseMaker maker(registry, lab, cache.path());
  CountsByPart counts;
  for (const Task& task : lab.tasks) {
    if (Counts sums = count_task(task, maker, program); !sums.values.empty())
      counts[task.name + "/cuda"] = std::move(sums);
  }
  return counts;
}

std::vector<std::string> test_names(const Lab& lab, const std::vector<Target>& targets) {
  std::vector<std::string> names;
  for (const Target& target : targets) {
    for (const Task& task : lab.tasks) {
      for (const Test& test : task.tests) {
        if (test.runs_on(target.side))
          names.push_back(fmt::format("{}/{}/{}", task.name, target.side, test.name));
      }
    }
  }
  return names;
}

std::string picture_name(std::string test) {
  std::ranges::replace(test, '/', '-');
  return test + ".png";
}

bool selects(const std::string& only, const std::string& test) {
  return only.empty() || (test + '/').starts_with(only + '/');
}

}  // namespace gpuduel::lab

#include "lab/checking/testing.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/generate.hpp>
#include <gpuduel/option.hpp>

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

/// At the last test's largest size. The seed is fixed, so that the solution's counts are of the same input.
Counts count_task(const Registry& registry, const Lab& lab, const Task& task, StudentProgram& program) {
  const Test& test = task.tests.back();
  std::vector<TestCase> cases;
  cases.emplace_back(*registry.algorithm(task.algorithm), lab, task, test, test.sizes.back(), 1);
  const Outcome outcome = program.run(cases, Measure::counts);
  return outcome.failure ? Counts{} : sum_launches(outcome.launches, test.sizes.back());
}

/// One task on one side.
class Part {
 public:
  Part(const TestSettings& settings, const Task& task, StudentProgram& program, std::string failed_task)
      : settings_(settings),
        task_(task),
        algorithm_(*settings.registry.algorithm(task.algorithm)),
        program_(program),
        failed_task_(std::move(failed_task)),
        result_{.name = task.name + "/" + program.target().side, .backend = program.target().backend} {}

  PartResult run() && {
    for (const Test& test : task_.tests) {
      const std::string name = result_.name + "/" + test.name;
      if (selects(settings_.only, name)) result_.tests.push_back(run_test(test, name));
    }
    result_.device = program_.device();
    const bool is_whole = result_.tests.size() == task_.tests.size() && settings_.size.empty();
    if (!is_whole || !result_.passed()) return std::move(result_);
    if (settings_.is_timed && task_.timed && program_.is_on_gpu()) time();
    if (settings_.is_counted && result_.backend == "cuda-sim") {
      result_.counts = count_task(settings_.registry, settings_.lab, task_, program_);
      if (const auto found = settings_.solution_counts.find(result_.name);
          found != settings_.solution_counts.end())
        result_.solution_counts = found->second;
    }
    return std::move(result_);
  }

 private:
  /// Each size runs twice with other values, so that an answer kept from the first is wrong for the second.
  void add_cases(std::vector<TestCase>& cases, const Test& test, const std::string& size) const {
    for (const Index round : {0, 1})
      cases.emplace_back(algorithm_, settings_.lab, task_, test, size, random_bits(settings_.seed, round));
  }

  TestResult run_test(const Test& test, const std::string& name) {
    TestResult result{.name = name, .points = test.points};
    if (!result_.tests.empty() && result_.tests.back().is_in_source) {
      result.output = result_.tests.back().output;
      result.is_in_source = true;
      return result;
    }

    const bool has_sizes = test.inputs.empty();
    const bool takes_given_size = has_sizes && !settings_.size.empty();
    std::vector<TestCase> cases;
    for (const std::string& size : takes_given_size ? std::vector{settings_.size} : test.sizes)
      add_cases(cases, test, size);
    Outcome outcome = program_.run(cases);
    if (result_.notes.empty()) result_.notes = outcome.notes;
    if (!outcome.failure) {
      result.passed = true;
      result.output = counted(outcome.last.dispatches, program_.target());
      if (has_sizes) result.output += " at size " + cases.back().size();
      return result;
    }

    Failure& failure = *outcome.failure;
    result.is_in_source = failure.is_in_source;
    if (failure.is_in_source) {
      result.output = failure.text;
      return result;
    }
    // The search costs a few more runs, so only the part's first failure gets one.
    const bool is_searched = has_sizes && !takes_given_size && !failure.is_out_of_time && result_.passed();
    if (is_searched) failure = shrink(test, failure, outcome.passing_sizes);
    result.size = failure.size;
    if (has_sizes)
      result.output =
          fmt::format("{}: {}", is_searched ? "Smallest failing size" : "Failing size", failure.size);
    result.output += options_text(test) + failure.text + advice() + save_picture(outcome, name);
    result.output += fmt::format("Replay: {} --on {} --test {}{}\n", settings_.replay, result_.backend, name,
                                 has_sizes ? " --size " + failure.size : "");
    return result;
  }

  Failure shrink(const Test& test, Failure failure, const std::vector<std::string>& passing_sizes) {
    constexpr int most_rounds = 6;
    std::vector<Shape> passing;
    std::ranges::transform(passing_sizes, std::back_inserter(passing), parse_size);
    for (int round = 0; round < most_rounds; ++round) {
      std::vector<TestCase> cases;
      for (const std::string& size : sizes_to_try(parse_size(failure.size), passing)) {
        try {
          add_cases(cases, test, size);
        } catch (const InputError&) {
          passing.push_back(parse_size(size));  // The algorithm does not take it.
        }
      }
      if (cases.empty()) break;
      const Outcome outcome = program_.run(cases);
      if (!outcome.failure || outcome.failure->is_out_of_time) break;
      failure = *outcome.failure;
      std::ranges::transform(outcome.passing_sizes, std::back_inserter(passing), parse_size);
    }
    return failure;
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
    if (failed_task_.empty() || !result_.passed()) return "";
    return fmt::format("The task {} fails too. If this one builds on it, mend that first.\n", failed_task_);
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
    std::vector<TestCase> cases;
    const TestCase& test_case = cases.emplace_back(algorithm_, settings_.lab, task_, *task_.timed,
                                                   result_.timed_size, settings_.seed);
    const Outcome outcome = program_.run(cases, Measure::time);
    if (outcome.failure) {
      result_.timing_problem = outcome.failure->text;
      return;
    }
    result_.times["yours"] = outcome.last.milliseconds;
    const Target& target = program_.target();
    const Backend backend = target.gpu ? *target.gpu : settings_.registry.open(target.backend);
    for (const Variant& variant : settings_.registry.variants(task_.algorithm)) {
      if (variant.backend != target.backend || (variant.name != "textbook" && variant.name != "tuned"))
        continue;
      const Device::Scope scope(backend.device());
      Run run = backend.prepare(task_.algorithm, test_case.input(), variant.name);
      run.upload(test_case.input());
      result_.times[variant.name] = median_milliseconds([&] { run.compute(); });
    }
  }

  const TestSettings& settings_;
  const Task& task_;
  const Algorithm& algorithm_;
  StudentProgram& program_;
  /// An earlier one on this side, if any.
  std::string failed_task_;
  PartResult result_;
};

}  // namespace

Results run_tests(const TestSettings& settings, const Target& target, const Files& work) {
  const auto is_selected = [&](const std::string& test) { return selects(settings.only, test); };
  if (std::ranges::none_of(test_names(settings.lab, {target}), is_selected)) return {};

  StudentProgram program(settings.lab, target, work, settings.cache);
  Results results;
  std::string failed_task;
  for (const Task& task : settings.lab.tasks) {
    PartResult part = Part(settings, task, program, failed_task).run();
    if (failed_task.empty() && !part.passed()) failed_task = task.name;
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
  CountsByPart counts;
  for (const Task& task : lab.tasks) {
    if (Counts sums = count_task(registry, lab, task, program); !sums.values.empty())
      counts[task.name + "/cuda"] = std::move(sums);
  }
  return counts;
}

std::vector<std::string> test_names(const Lab& lab, const std::vector<Target>& targets) {
  std::vector<std::string> names;
  for (const Target& target : targets) {
    for (const Task& task : lab.tasks) {
      for (const Test& test : task.tests)
        names.push_back(fmt::format("{}/{}/{}", task.name, target.side, test.name));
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

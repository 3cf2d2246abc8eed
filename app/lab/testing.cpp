#include "lab/testing.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/generate.hpp>
#include <gpuduel/option.hpp>

#include "lab/student_program.hpp"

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

/// One task on one side.
class Part {
 public:
  Part(const TestPlan& plan, const Task& task, StudentProgram& program, std::string failed_task)
      : plan_(plan),
        task_(task),
        algorithm_(*plan.registry.algorithm(task.algorithm)),
        program_(program),
        failed_task_(std::move(failed_task)),
        result_{.name = task.name + "/" + program.target().side, .backend = program.target().backend} {}

  PartResult run() && {
    for (const Test& test : task_.tests) {
      const std::string name = result_.name + "/" + test.name;
      if (selects(plan_.only, name)) result_.tests.push_back(run_test(test, name));
    }
    result_.device = program_.device();
    const bool is_whole = result_.tests.size() == task_.tests.size() && plan_.size.empty();
    if (plan_.is_timed && task_.timed && is_whole && result_.passed() && program_.is_on_gpu()) time();
    return std::move(result_);
  }

 private:
  /// Each size runs twice with other values, so that an answer kept from the first is wrong for the second.
  void add_cases(std::vector<TestCase>& cases, const Test& test, const std::string& size) const {
    for (const Index round : {0, 1})
      cases.emplace_back(algorithm_, plan_.lab, task_, test, size, random_bits(plan_.seed, round));
  }

  TestResult run_test(const Test& test, const std::string& name) {
    TestResult result{.name = name, .points = test.points};
    if (!result_.tests.empty() && result_.tests.back().is_in_source) {
      result.output = result_.tests.back().output;
      result.is_in_source = true;
      return result;
    }

    const bool has_sizes = test.inputs.empty();
    const bool takes_given_size = has_sizes && !plan_.size.empty();
    std::vector<TestCase> cases;
    for (const std::string& size : takes_given_size ? std::vector{plan_.size} : test.sizes)
      add_cases(cases, test, size);
    Outcome outcome = program_.run(cases, false);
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
    result.output += options_text(test) + failure.text + (result_.passed() ? advice(test, failure) : "") +
                     save_picture(outcome, name);
    result.output += fmt::format("Replay: {} --on {} --test {}{}\n", plan_.replay, result_.backend, name,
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
      const Outcome outcome = program_.run(cases, false);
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
  std::string advice(const Test& test, const Failure& failure) {
    std::string text;
    std::vector<TestCase> cases;
    add_cases(cases, test, failure.size);
    if (!failure.is_out_of_time && program_.depends_on_thread_order(cases.front()))
      text +=
          "The result changes with the order in which threads run, so one touches what another writes.\n"
          "Is a __syncthreads() missing? Or does a kernel write to an array that it also reads?\n";
    if (!failed_task_.empty())
      text +=
          fmt::format("The task {} fails too. If this one builds on it, mend that first.\n", failed_task_);
    return text;
  }

  std::string save_picture(const Outcome& outcome, const std::string& test) const {
    if (!outcome.picture || plan_.pictures.empty()) return "";
    const std::string name = picture_name(test);
    make_folder(plan_.pictures);
    write_png(plan_.pictures / name, *outcome.picture);
    return fmt::format("Picture{} (expected, actual, wrong cells in red): {}\n",
                       outcome.picture_size.empty() ? "" : " at size " + outcome.picture_size,
                       (plan_.pictures_as_shown / name).string());
  }

  void time() {
    result_.timed_size = task_.timed->sizes.back();
    std::vector<TestCase> cases;
    const TestCase& test_case =
        cases.emplace_back(algorithm_, plan_.lab, task_, *task_.timed, result_.timed_size, plan_.seed);
    const Outcome outcome = program_.run(cases, true);
    if (outcome.failure) {
      result_.timing_problem = outcome.failure->text;
      return;
    }
    result_.times["yours"] = outcome.last.milliseconds;
    const Target& target = program_.target();
    const Backend backend = target.gpu ? *target.gpu : plan_.registry.open(target.backend);
    for (const Variant& variant : plan_.registry.variants(task_.algorithm)) {
      if (variant.backend != target.backend || (variant.name != "textbook" && variant.name != "tuned"))
        continue;
      const Device::Scope scope(backend.device());
      Run run = backend.prepare(task_.algorithm, test_case.input(), variant.name);
      run.upload(test_case.input());
      result_.times[variant.name] = median_milliseconds([&] { run.compute(); });
    }
  }

  const TestPlan& plan_;
  const Task& task_;
  const Algorithm& algorithm_;
  StudentProgram& program_;
  /// An earlier one on this side, if any.
  std::string failed_task_;
  PartResult result_;
};

}  // namespace

Results run_tests(const TestPlan& plan, const Target& target, const Files& work) {
  const auto is_selected = [&](const std::string& test) { return selects(plan.only, test); };
  if (std::ranges::none_of(test_names(plan.lab, {target}), is_selected)) return {};

  StudentProgram program(plan.lab, target, work, plan.cache);
  Results results;
  std::string failed_task;
  for (const Task& task : plan.lab.tasks) {
    PartResult part = Part(plan, task, program, failed_task).run();
    if (failed_task.empty() && !part.passed()) failed_task = task.name;
    if (!part.tests.empty()) results.push_back(std::move(part));
  }
  return results;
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

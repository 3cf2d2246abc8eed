#include "lab/checking/student_program.hpp"

#include <algorithm>
#include <tuple>

#include "core/words.hpp"
#include "user_code/child.hpp"

namespace gpuduel::lab {
namespace {

using user_code::Ending;

/// Code that keeps to the time limit when it is not instrumented may take this many times as long when it is.
constexpr int checking_allowance = 30;

/// As editors on other systems save it, to what every driver reads.
std::string plain_text(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") plain += text[i] == '\r' ? '\n' : text[i];
  }
  return plain;
}

/// Small inputs may need no kernel, as when one value is sorted.
bool ran_on_the_host(const TestCase& test_case, const Reply& reply) {
  const auto is_large = [](const auto& input) { return input.second.size() > 16; };
  return reply.dispatches == 0 && std::ranges::any_of(test_case.request().inputs, is_large);
}

/// Without the simulator's report of a fault that the failure has already told.
std::string printed_text(const Ending& ending, const std::string& told) {
  constexpr std::string_view simulator = "cuda-sim: ";
  std::string text;
  for (const std::string& line : split(ending.printed, '\n')) {
    const bool is_told =
        line.starts_with(simulator) && told.find(line.substr(simulator.size())) != std::string::npos;
    if (!line.empty() && !is_told) text += line + '\n';
  }
  return text.empty() ? "" : "Printed during this test:\n" + text;
}

void record_failure(Outcome& outcome, const TestCase& test_case, Failure failure) {
  failure.size = test_case.size();
  if (!outcome.failure) outcome.failure = std::move(failure);
}

}  // namespace

StudentProgram::StudentProgram(const Lab& lab, const Target& target, const Files& work, const fs::path& cache)
    : lab_(lab), target_(target), sources_(lab, target, work, cache), module_(sources_.build()) {
  if (target.side == "cuda") {
    device_ = {target.gpu ? target.gpu->device().info().name : "the CUDA simulator", target.gpu.has_value()};
    return;
  }
  shaders_["list.glsl"] = read_file(installed(kit) / "list.glsl");
  for (const auto& [name, content] : work) {
    if (is_for(target, name)) shaders_[name] = plain_text(content);
  }
}

Outcome StudentProgram::run(const std::vector<TestCase>& cases, Measure measure) {
  if (!module_.problem.empty()) return {.failure = Failure{.text = module_.problem, .is_in_source = true}};

  const Request model{.shaders = shaders_,
                      .is_timed = measure == Measure::time,
                      .is_checked = target_.backend == "cuda-sim",
                      .is_counted = measure == Measure::counts,
                      .uses_thrust = module_.uses_thrust};
  const auto is_out_of_time = [](const Outcome& outcome) {
    return outcome.failure && outcome.failure->is_out_of_time;
  };
  Outcome outcome = run_worker(cases, module_, model, lab_.seconds);
  if (!model.is_checked || !is_out_of_time(outcome)) return outcome;

  // The time limit is on the student's code, and not on checking it.
  if (!uninstrumented_) uninstrumented_ = sources_.build_uninstrumented();
  if (!uninstrumented_->problem.empty() ||
      is_out_of_time(run_worker(cases, *uninstrumented_, {}, lab_.seconds)))
    return outcome;
  return run_worker(cases, module_, model, checking_allowance * lab_.seconds);
}

Outcome StudentProgram::run_worker(const std::vector<TestCase>& cases, const Module& module,
                                   const Request& model, int seconds) {
  const ScratchFolder folder;
  for (int number = 0; number < std::ssize(cases); ++number) {
    const Request& own = cases[number].request();
    Request request = model;
    std::tie(request.task, request.options, request.inputs) = std::tie(own.task, own.options, own.inputs);
    send(folder.path(), number, request);
  }
  // A GPU's driver needs time and memory of its own, and the timed input is large.
  const Ending ending = user_code::run_child(
      {{installed(worker_program), target_.side, module.path}, folder.path()},
      {.seconds = seconds + (is_on_gpu() ? 10 : 0), .megabytes = lab_.megabytes + (is_on_gpu() ? 2048 : 0)});
  const std::optional<OpenedDevice> device = receive<OpenedDevice>(folder.path(), 0);
  if (!device)
    throw DeviceError(target_.backend + " does not work here: its worker " + ending.how + ": " +
                      ending.printed);
  if (target_.side == "gl") device_ = *device;

  Outcome outcome;
  for (int number = 0; number < std::ssize(cases); ++number) {
    const std::optional<Reply> reply = receive<Reply>(folder.path(), number);
    if (reply) {
      judge(cases[number], *reply, outcome);
      continue;
    }
    const std::string faults = user_code::describe_faults(
        {.faults = user_code::read_report(folder.path() / report_file).faults}, sources_.folder());
    record_failure(outcome, cases[number],
                   {.text = faults + "Your code " + ending.how + ", and gave no answer.\n",
                    .is_out_of_time = ending.is_out_of_time});
    break;
  }
  if (outcome.failure) outcome.failure->text += printed_text(ending, outcome.failure->text);
  return outcome;
}

void StudentProgram::judge(const TestCase& test_case, const Reply& reply, Outcome& outcome) const {
  if (reply.is_labs_fault) throw InputError("the lab's " + target_.side + "_driver.cpp: " + reply.problem);
  simulator::Findings findings;
  if (!reply.findings.empty()) findings = simulator::findings_from_json(reply.findings);
  if (!findings.notes.empty())
    outcome.notes = user_code::describe_faults({.notes = findings.notes}, sources_.folder());
  outcome.launches = std::move(findings.launches);
  outcome.last = reply;

  // A fault that ends a launch comes back from the driver too, with less detail.
  std::string text = user_code::describe_faults({.faults = findings.faults}, sources_.folder());
  if (!reply.problem.empty()) {
    if (text.empty()) text = reply.problem + '\n';
  } else if (Comparison comparison = test_case.compare(reply); !comparison.difference.empty()) {
    text += comparison.difference;
    outcome.picture = std::move(comparison.picture);
    outcome.picture_size = test_case.size();
  } else if (!text.empty()) {
    text += "The values came out right on the simulator, but a GPU may crash or give others.\n";
  } else if (ran_on_the_host(test_case, reply)) {
    text = "The values are right, but no kernel was launched. The work must happen on the device.\n";
  } else if (!comparison.caveat.empty()) {
    outcome.caveat = comparison.caveat;
  }
  if (!text.empty()) record_failure(outcome, test_case, {.text = text, .is_in_source = reply.is_in_source});
  if (!outcome.failure) outcome.passing_sizes.push_back(test_case.size());
}

}  // namespace gpuduel::lab

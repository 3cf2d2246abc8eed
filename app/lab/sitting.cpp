#include "lab/sitting.hpp"

#include <algorithm>
#include <cmath>

#include "core/words.hpp"
#include "lab/child.hpp"

namespace gpuduel::lab {
namespace {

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

Limits limits_for(const Lab& lab, bool is_on_gpu) {
  // A GPU's driver needs time and memory of its own, and the timed input is large.
  if (is_on_gpu) return {.seconds = lab.seconds + 10, .megabytes = lab.megabytes + 2048};
  return {.seconds = lab.seconds, .megabytes = lab.megabytes};
}

/// Small inputs may need no kernel, as when one value is sorted.
bool ran_on_the_host(const Trial& trial, const Answer& answer) {
  const auto is_large = [](const auto& input) { return input.second.size() > 16; };
  return answer.dispatches == 0 && std::ranges::any_of(trial.question().inputs, is_large);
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

bool are_same(const Answer& first, const Answer& second) {
  const auto same_value = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return std::ranges::equal(first.outputs, second.outputs, [&](const auto& a, const auto& b) {
    return std::ranges::equal(a.second, b.second, same_value);
  });
}

}  // namespace

Sitting::Sitting(const Lab& lab, const Target& target, const Files& work, const fs::path& cache)
    : lab_(lab), target_(target), module_(build_module(lab, target, work, cache)) {
  if (target.side == "cuda") {
    greeting_ = {target.gpu ? target.gpu->device().info().name : "the CUDA simulator",
                 target.gpu.has_value()};
    return;
  }
  shaders_["list.glsl"] = read_file(installed(kit) / "list.glsl");
  for (const auto& [name, content] : work) {
    if (is_for(target, name)) shaders_[name] = plain_text(content);
  }
}

Outcome Sitting::run(const std::vector<Trial>& trials, bool is_timed) {
  if (!module_.problem.empty()) return {.failure = Failure{.text = module_.problem, .is_in_source = true}};

  const ScratchFolder folder;
  for (int number = 0; number < std::ssize(trials); ++number) {
    Question question = trials[number].question();
    question.shaders = shaders_;
    question.is_timed = is_timed;
    send(folder.path(), number, question);
  }
  const Ending ending = run_child({installed(worker_program), target_.side, module_.path}, folder.path(),
                                  limits_for(lab_, is_on_gpu()));
  const std::optional<Greeting> greeting = receive<Greeting>(folder.path(), 0);
  if (!greeting)
    throw DeviceError(target_.backend + " does not work here: its worker " + ending.how + ": " +
                      ending.printed);
  if (target_.side == "gl") greeting_ = *greeting;

  Outcome outcome;
  for (int number = 0; number < std::ssize(trials); ++number) {
    const Trial& trial = trials[number];
    const auto fail = [&](Failure failure) {
      failure.size = trial.size();
      if (!outcome.failure) outcome.failure = std::move(failure);
    };
    const std::optional<Answer> answer = receive<Answer>(folder.path(), number);
    if (!answer) {
      fail({.text = "Your code " + ending.how + ", and gave no answer.\n",
            .is_out_of_time = ending.is_out_of_time});
      break;
    }
    if (answer->is_labs_fault)
      throw InputError("the lab's " + target_.side + "_driver.cpp: " + answer->problem);
    if (!answer->problem.empty()) {
      fail({.text = answer->problem + '\n', .is_in_source = answer->is_in_source});
      break;
    }
    if (std::optional<Difference> difference = trial.compare(*answer)) {
      fail({.text = difference->text});
      outcome.picture = std::move(difference->picture);
      outcome.picture_size = trial.size();
    } else if (ran_on_the_host(trial, *answer)) {
      fail({.text =
                "The values are right, but no kernel was launched. The work must happen on the device.\n"});
    }
    if (!outcome.failure) outcome.passing_sizes.push_back(trial.size());
    outcome.last = *answer;
  }
  if (outcome.failure) outcome.failure->text += printed_text(ending, outcome.failure->text);
  return outcome;
}

bool Sitting::depends_on_thread_order(const Trial& trial) const {
  if (target_.backend != "cuda-sim") return false;
  const auto answer_in = [&](const char* order) {
    const ScratchFolder folder;
    send(folder.path(), 0, trial.question());
    run_child({"/usr/bin/env", std::string("GPUDUEL_SIM_ORDER=") + order, installed(worker_program),
               target_.side, module_.path},
              folder.path(), limits_for(lab_, false));
    return receive<Answer>(folder.path(), 0).value_or(Answer{});
  };
  return !are_same(answer_in("forwards"), answer_in("backwards"));
}

}  // namespace gpuduel::lab

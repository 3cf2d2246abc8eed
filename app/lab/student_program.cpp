#include "lab/student_program.hpp"

#include <algorithm>
#include <cmath>

#include "core/words.hpp"
#include "user_code/child.hpp"

namespace gpuduel::lab {
namespace {

using user_code::Ending;
using user_code::Limits;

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

bool are_same(const Reply& first, const Reply& second) {
  const auto same_value = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  return std::ranges::equal(first.outputs, second.outputs, [&](const auto& a, const auto& b) {
    return std::ranges::equal(a.second.values, b.second.values, same_value);
  });
}

}  // namespace

StudentProgram::StudentProgram(const Lab& lab, const Target& target, const Files& work, const fs::path& cache)
    : lab_(lab), target_(target), module_(build_module(lab, target, work, cache)) {
  if (target.side == "cuda") {
    device_ = {target.gpu ? target.gpu->device().info().name : "the CUDA simulator", target.gpu.has_value()};
    return;
  }
  shaders_["list.glsl"] = read_file(installed(kit) / "list.glsl");
  for (const auto& [name, content] : work) {
    if (is_for(target, name)) shaders_[name] = plain_text(content);
  }
}

Outcome StudentProgram::run(const std::vector<TestCase>& cases, bool is_timed) {
  if (!module_.problem.empty()) return {.failure = Failure{.text = module_.problem, .is_in_source = true}};

  const ScratchFolder folder;
  for (int number = 0; number < std::ssize(cases); ++number) {
    Request request = cases[number].request();
    request.shaders = shaders_;
    request.is_timed = is_timed;
    send(folder.path(), number, request);
  }
  const Ending ending =
      user_code::run_child({{installed(worker_program), target_.side, module_.path}, folder.path()},
                           limits_for(lab_, is_on_gpu()));
  const std::optional<OpenedDevice> device = receive<OpenedDevice>(folder.path(), 0);
  if (!device)
    throw DeviceError(target_.backend + " does not work here: its worker " + ending.how + ": " +
                      ending.printed);
  if (target_.side == "gl") device_ = *device;

  Outcome outcome;
  for (int number = 0; number < std::ssize(cases); ++number) {
    const TestCase& test_case = cases[number];
    const auto fail = [&](Failure failure) {
      failure.size = test_case.size();
      if (!outcome.failure) outcome.failure = std::move(failure);
    };
    const std::optional<Reply> reply = receive<Reply>(folder.path(), number);
    if (!reply) {
      fail({.text = "Your code " + ending.how + ", and gave no answer.\n",
            .is_out_of_time = ending.is_out_of_time});
      break;
    }
    if (reply->is_labs_fault)
      throw InputError("the lab's " + target_.side + "_driver.cpp: " + reply->problem);
    if (!reply->problem.empty()) {
      fail({.text = reply->problem + '\n', .is_in_source = reply->is_in_source});
      break;
    }
    if (std::optional<Difference> difference = test_case.compare(*reply)) {
      fail({.text = difference->text});
      outcome.picture = std::move(difference->picture);
      outcome.picture_size = test_case.size();
    } else if (ran_on_the_host(test_case, *reply)) {
      fail({.text =
                "The values are right, but no kernel was launched. The work must happen on the device.\n"});
    }
    if (!outcome.failure) outcome.passing_sizes.push_back(test_case.size());
    outcome.last = *reply;
  }
  if (outcome.failure) outcome.failure->text += printed_text(ending, outcome.failure->text);
  return outcome;
}

bool StudentProgram::depends_on_thread_order(const TestCase& test_case) const {
  if (target_.backend != "cuda-sim") return false;
  const auto reply_in = [&](const char* order) {
    const ScratchFolder folder;
    send(folder.path(), 0, test_case.request());
    user_code::run_child({.words = {installed(worker_program), target_.side, module_.path},
                          .folder = folder.path(),
                          .variables = {std::string("GPUDUEL_SIM_ORDER=") + order}},
                         limits_for(lab_, false));
    return receive<Reply>(folder.path(), 0).value_or(Reply{});
  };
  return !are_same(reply_in("forwards"), reply_in("backwards"));
}

}  // namespace gpuduel::lab

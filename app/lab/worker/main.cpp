// The child process in which a student's code runs: `lab-worker gl|cuda MODULE`. The module is a lab's
// driver, compiled as a shared library. It finds the functions of driver.hpp, and the simulator, in this
// program. `lab-worker problem MODULE` runs a lab's problem.cpp in the same way.
#include <cstdio>

#include <gpuduel/error.hpp>
#include <gpuduel/option.hpp>

#include "compare/timing.hpp"
#include "cuda_backend/runtime/backend.hpp"
#include "lab/worker/worker.hpp"
#include "user_code/findings.hpp"
#include "user_code/library.hpp"

namespace gpuduel::lab {
namespace {

/// Null for kernels, which find their device by themselves.
Device* gl_device = nullptr;

using Entry = void (*)();

Entry load(const char* module, const char* function) {
  try {
    return user_code::load_function<void()>(module, function);
  } catch (const InputError& error) {
    throw SourceProblem(error.what());
  } catch (const DeviceError& error) {
    throw DriverProblem(error.what());
  }
}

void serve_request(std::string_view side, const char* module) {
  try {
    if (side == "problem") {
      pose_problem(load(module, "make_inputs"), load(module, "reference"));
    } else if (side == "gl") {
      with_gl(*gl_device, current().request.shaders, load(module, "drive"));
    } else {
      load(module, "drive")();
    }
  } catch (const std::exception& error) {
    current().reply = {.problem = error.what(),
                       .is_in_source = dynamic_cast<const SourceProblem*>(&error) != nullptr,
                       .is_labs_fault = dynamic_cast<const DriverProblem*>(&error) != nullptr};
  }
}

void serve(std::string_view side, const char* module) {
  const std::shared_ptr<Device> gl = side == "gl" ? open_gl() : nullptr;
  gl_device = gl.get();
  send(".", 0, gl ? OpenedDevice{gl->info().name, gl->info().kind == DeviceKind::gpu} : OpenedDevice{});
  auto& [request, reply] = current();
  // A size that the problem refuses says nothing about the next.
  for (int number = 0; reply.problem.empty() || side == "problem"; ++number) {
    std::optional<Request> received = receive<Request>(".", number);
    if (!received) return;
    current() = {.request = *std::move(received)};
    if (number == 0 && request.is_checked) {
      simulator::start_watching({.counts = request.is_counted, .separate_memories = !request.uses_thrust});
      simulator::keep_report(report_file);
    }
    serve_request(side, module);
    const simulator::Findings findings =
        request.is_checked ? simulator::take_findings() : simulator::Findings{};
    if (request.is_checked) reply.findings = simulator::to_json(findings);
    send(".", number, reply);
    if (!findings.faults.empty()) return;
  }
}

/// The one on which the student's kernels run. The sampler flushes its caches.
std::shared_ptr<Device> open_first_gpu() {
#if GPUDUEL_HAS_CUDA
  return cuda::on_gpu::open_gpu({});
#else
  throw DeviceError("gpuduel was built without CUDA");
#endif
}

}  // namespace

Exchange& current() {
  static Exchange exchange;
  return exchange;
}

const std::string& task() { return current().request.task; }

const Table& input(const std::string& name) {
  const auto found = current().request.inputs.find(name);
  if (found == current().request.inputs.end()) throw DriverProblem("the task has no input '" + name + "'");
  return found->second;
}

std::string option(const std::string& name) {
  const auto found = current().request.options.find(name);
  return found == current().request.options.end() ? "" : found->second;
}

double number(const std::string& name) {
  double value = 0;
  try {
    from_text(option(name), value);
  } catch (const InputError&) {
    throw DriverProblem("the option '" + name + "' is not a number");
  }
  return value;
}

void hand_in(const std::string& name, std::vector<double> values) {
  current().reply.outputs[name] = {
      .rows = static_cast<int>(values.size()), .columns = 1, .values = std::move(values)};
}

void fail(const std::string& problem) { throw std::runtime_error(problem); }

void detail::measure(Cost (*run)(const void*), const void* work) {
  current().reply.dispatches = run(work).dispatches;
  if (!current().request.is_timed) return;
  const auto sample = [&] {
    const double milliseconds = run(work).milliseconds;
    return milliseconds > 0 ? std::optional(milliseconds) : std::nullopt;
  };
  const std::shared_ptr<Device> gpu = gl_device == nullptr ? open_first_gpu() : nullptr;
  current().reply.milliseconds =
      gpuduel::measure(gpu ? *gpu : *gl_device, {.run = sample}, timing_budget_ms).timing.median;
}

}  // namespace gpuduel::lab

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // So that what was printed before a crash is not lost.
  try {
    if (argc != 3) throw gpuduel::InputError("this program is started by `gpuduel lab`");
    gpuduel::lab::serve(argv[1], argv[2]);
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 3;
  }
}

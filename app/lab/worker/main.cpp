// The child process in which a student's code runs: `lab-worker gl|cuda MODULE`. The module is a lab's
// driver, compiled as a shared library. It finds the functions of driver.hpp, and the simulator, in this
// program.
#include <cstdio>

#include <gpuduel/error.hpp>
#include <gpuduel/option.hpp>

#include "lab/worker/worker.hpp"
#include "user_code/findings.hpp"
#include "user_code/library.hpp"

namespace gpuduel::lab {
namespace {

/// The one that is being served.
struct Exchange {
  Request request;
  Reply reply;
};

Exchange current;

using Drive = void (*)();

Drive load(const char* module) {
  try {
    return user_code::load_function<void()>(module, "drive");
  } catch (const InputError& error) {
    throw SourceProblem(error.what());
  } catch (const DeviceError& error) {
    throw DriverProblem(error.what());
  }
}

void serve_request(Device* gl, const char* module) {
  try {
    const Drive drive = load(module);
    if (gl == nullptr) {
      drive();
    } else {
      with_gl(*gl, current.request.shaders, drive);
    }
  } catch (const std::exception& error) {
    current.reply = {.problem = error.what(),
                     .is_in_source = dynamic_cast<const SourceProblem*>(&error) != nullptr,
                     .is_labs_fault = dynamic_cast<const DriverProblem*>(&error) != nullptr};
  }
}

void serve(std::string_view side, const char* module) {
  const std::shared_ptr<Device> gl = side == "gl" ? open_gl() : nullptr;
  send(".", 0, gl ? OpenedDevice{gl->info().name, gl->info().kind == DeviceKind::gpu} : OpenedDevice{});
  for (int number = 0; current.reply.problem.empty(); ++number) {
    std::optional<Request> request = receive<Request>(".", number);
    if (!request) return;
    current = {.request = *std::move(request)};
    if (number == 0 && current.request.is_checked) {
      simulator::start_watching(
          {.counts = current.request.is_counted, .separate_memories = !current.request.uses_thrust});
      simulator::keep_report(report_file);
    }
    serve_request(gl.get(), module);
    const simulator::Findings findings =
        current.request.is_checked ? simulator::take_findings() : simulator::Findings{};
    if (current.request.is_checked) current.reply.findings = simulator::to_json(findings);
    send(".", number, current.reply);
    if (!findings.faults.empty()) return;
  }
}

}  // namespace

const std::string& task() { return current.request.task; }

const Table& input(const std::string& name) {
  const auto found = current.request.inputs.find(name);
  if (found == current.request.inputs.end()) throw DriverProblem("the algorithm has no input '" + name + "'");
  return found->second;
}

std::string option(const std::string& name) {
  const auto found = current.request.options.find(name);
  return found == current.request.options.end() ? "" : found->second;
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
  current.reply.outputs[name] = {
      .rows = static_cast<int>(values.size()), .columns = 1, .values = std::move(values)};
}

void fail(const std::string& problem) { throw std::runtime_error(problem); }

void detail::measure(long (*run)(const void*), const void* work) {
  current.reply.dispatches = run(work);
  if (current.request.is_timed) current.reply.milliseconds = median_milliseconds([&] { run(work); });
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

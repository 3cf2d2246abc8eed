// The child process in which a student's code runs: `lab-worker gl|cuda MODULE`. The module is a lab's
// driver, compiled as a shared library. It finds the functions of driver.hpp, and the simulator, in this
// program.
#include <dlfcn.h>

#include <cstdio>

#include <gpuduel/error.hpp>
#include <gpuduel/option.hpp>

#include "lab/worker/worker.hpp"

namespace gpuduel::lab {
namespace {

struct Turn {
  Question question;
  Answer answer;
};

Turn turn;

using Drive = void (*)();

Drive load(const char* module) {
  void* const library = dlopen(module, RTLD_NOW);
  void* const entry = library == nullptr ? nullptr : dlsym(library, "drive");
  if (entry != nullptr) return reinterpret_cast<Drive>(entry);
  const std::string error = dlerror();
  if (const std::size_t found = error.find("undefined symbol");
      library == nullptr && found != std::string::npos)
    throw SourceProblem("A function is declared and used, but never defined: " + error.substr(found));
  throw DriverProblem(error);
}

void answer_question(Device* gl, const char* module) {
  try {
    const Drive drive = load(module);
    if (gl == nullptr) {
      drive();
    } else {
      with_gl(*gl, turn.question.shaders, drive);
    }
  } catch (const std::exception& error) {
    turn.answer = {.problem = error.what(),
                   .is_in_source = dynamic_cast<const SourceProblem*>(&error) != nullptr,
                   .is_labs_fault = dynamic_cast<const DriverProblem*>(&error) != nullptr};
  }
}

void serve(std::string_view side, const char* module) {
  const std::shared_ptr<Device> gl = side == "gl" ? open_gl() : nullptr;
  send(".", 0, gl ? Greeting{gl->info().name, gl->info().kind == DeviceKind::gpu} : Greeting{});
  for (int number = 0; turn.answer.problem.empty(); ++number) {
    std::optional<Question> question = receive<Question>(".", number);
    if (!question) return;
    turn = {.question = *std::move(question)};
    answer_question(gl.get(), module);
    send(".", number, turn.answer);
  }
}

}  // namespace

const std::string& task() { return turn.question.task; }

const Table& input(const std::string& name) {
  const auto found = turn.question.inputs.find(name);
  if (found == turn.question.inputs.end()) throw DriverProblem("the algorithm has no input '" + name + "'");
  return found->second;
}

std::string option(const std::string& name) {
  const auto found = turn.question.options.find(name);
  return found == turn.question.options.end() ? "" : found->second;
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
  turn.answer.outputs[name] = std::move(values);
}

void fail(const std::string& problem) { throw std::runtime_error(problem); }

void detail::measure(long (*run)(const void*), const void* work) {
  turn.answer.dispatches = run(work);
  if (turn.question.is_timed) turn.answer.milliseconds = median_milliseconds([&] { run(work); });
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

// The process in which `gpuduel sim` runs a user's program: `sim-runner REQUEST NAME ARGUMENTS...`. The
// program is a shared library with a `main`, and finds the simulator in this process.
#include <unistd.h>

#include <cstdio>

#include <gpuduel/error.hpp>

#include "user_code/findings.hpp"
#include "user_code/library.hpp"
#include "user_code/runner/request.hpp"

int main(int argc, char** argv) {
  using namespace gpuduel;
  using Main = int(int, char**, char**);

  const auto request = argc < 3 ? std::nullopt : user_code::read_message<user_code::RunnerRequest>(argv[1]);
  if (!request) {
    std::fputs("this program is started by `gpuduel sim`\n", stderr);
    return 2;
  }
  // Before loading, because the program's static objects may allocate device memory.
  simulator::start_watching(
      {.checks = request->checks, .counts = request->counts, .separate_memories = !request->uses_thrust});
  simulator::keep_report(request->report);

  Main* program = nullptr;
  try {
    program = user_code::load_function<Main>(request->library, "main");
  } catch (const Error& error) {
    user_code::write_message(request->problem, error.what());
    return 2;
  }
  return program(argc - 2, argv + 2, environ);
}

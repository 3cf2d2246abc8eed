// Keeps the findings in a file, for a parent process to read however this one ends.
#include <sys/types.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "errors.hpp"
#include "instrumentation/watcher.hpp"
#include "scheduler.hpp"

namespace gpuduel::simulator {
namespace {

struct ReportFile {
  /// Absolute, because the program may change its folder.
  std::string path;
  /// A child that the program forks leaves the report alone.
  pid_t owner = getpid();
};

ReportFile* report_file = nullptr;

void write_report() {
  if (getpid() != report_file->owner) return;
  const std::string draft = report_file->path + ".new";
  const bool is_written = (std::ofstream(draft) << to_json(watcher().findings()) << std::flush).good();
  if (!is_written || std::rename(draft.c_str(), report_file->path.c_str()) != 0)
    std::fprintf(stderr, "cuda-sim: cannot write %s\n", report_file->path.c_str());
}

void write_report_at_exit() {
  const std::scoped_lock lock(device_mutex());
  write_report();
}

const char* likely_cause(int signal) {
  if (signal == SIGFPE) return "divided an integer by zero.";
  if (signal == SIGABRT) return "aborted.";
  return "crashed. It may have overrun a local array, recursed too deeply, or used a misaligned pointer.";
}

/// Little of this is safe in a signal handler, but the process is lost anyway, and the alarm ends a hang.
void write_report_at_signal(int signal) {
  std::signal(SIGALRM, SIG_DFL);
  alarm(20);
  const Thread* const thread = std::exchange(running_thread, nullptr);
  watcher().on_finding = nullptr;
  if (thread != nullptr && signal != SIGINT && signal != SIGTERM) {
    watcher().fault(FaultKind::launch,
                    text("kernel ", watcher().kernel(), ": ", thread_name(thread->number, blockIdx), ' ',
                         likely_cause(signal)),
                    nullptr);
  }
  write_report();
  std::raise(signal);
}

void catch_fatal_signals() {
  // The thread's own stack may be what ran out.
  static std::array<std::byte, 256 << 10> spare_stack;
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);

  struct sigaction action{};
  action.sa_handler = write_report_at_signal;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGINT, SIGTERM}) {
    struct sigaction before{};
    if (sigaction(signal, nullptr, &before) == 0 && before.sa_handler == SIG_DFL)
      sigaction(signal, &action, nullptr);
  }
}

}  // namespace

void keep_report(const std::string& path) {
  const std::scoped_lock lock(device_mutex());
  if (report_file == nullptr) {
    report_file = new ReportFile;
    std::atexit(write_report_at_exit);
    catch_fatal_signals();
    watcher().on_finding = write_report;
  }
  report_file->path = std::filesystem::absolute(path);
  write_report();
}

}  // namespace gpuduel::simulator

#include "user_code/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <gpuduel/error.hpp>

#include "compare/timing.hpp"
#include "core/words.hpp"

namespace gpuduel::user_code {
namespace {

constexpr int wall_seconds_per_second = 6;
constexpr std::size_t most_printed_bytes = 4 << 20;

/// Calls `prepare` between fork and exec, where the parent's other threads may hold any lock.
template <class Prepare>
pid_t start(const Command& command, const Prepare& prepare) {
  std::vector<std::string> words = command.variables;
  if (!words.empty()) words.insert(words.begin(), "/usr/bin/env");
  words.insert(words.end(), command.words.begin(), command.words.end());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  const pid_t process = fork();
  if (process < 0) throw DeviceError("cannot start " + command.words.front() + ": " + std::strerror(errno));
  if (process > 0) return process;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prepare();
  if (!command.output_file.empty())
    dup2(open(command.output_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), STDOUT_FILENO);
  if (chdir(command.folder.c_str()) == 0) execv(arguments[0], arguments.data());
  _exit(127);
}

void confine(const Limits& limits, int output) {
  const auto limit = [](auto resource, rlim_t soft, rlim_t hard) {
    const rlimit both{soft, hard};
    setrlimit(resource, &both);
  };
  setpgid(0, 0);
  limit(RLIMIT_CPU, limits.seconds, limits.seconds + 1);
  const rlim_t file_bytes = static_cast<rlim_t>(limits.file_megabytes) << 20;
  limit(RLIMIT_FSIZE, file_bytes, file_bytes);
  limit(RLIMIT_CORE, 0, 0);
  const rlim_t bytes = static_cast<rlim_t>(limits.megabytes) << 20;
  if (limits.limits_allocation) limit(RLIMIT_DATA, bytes, bytes);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
}

int wait_for(pid_t process) {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
  return status;
}

Ending ending_of(int status) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) return {.how = "was interrupted"};
  if (WIFSIGNALED(status)) return {.how = std::string("crashed (") + strsignal(WTERMSIG(status)) + ")"};
  const int code = WEXITSTATUS(status);
  return {.is_success = code == 0, .how = "exited with code " + std::to_string(code)};
}

long megabytes_in_use(pid_t process) {
  long mapped = 0;
  long resident = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE) >> 20;
}

/// Leaves it unreaped, so that its number still names its process group.
bool has_ended(pid_t process) {
  siginfo_t info{};
  return waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

std::string out_of_time(const Limits& limits) {
  return "did not finish within " + std::to_string(limits.seconds) + " s";
}

/// Collects the output until the process ends or passes a limit, which `how` then names.
Ending watch(pid_t process, int output, const Limits& limits) {
  Ending ending;
  const Stopwatch clock;
  std::size_t printed_bytes = 0;
  std::array<char, 1 << 16> buffer{};
  for (pollfd pipe{.fd = output, .events = POLLIN}; ending.how.empty();) {
    const bool was_over = has_ended(process);
    const int patience_ms = pipe.fd < 0 ? 1 : 10;
    if (poll(&pipe, 1, was_over ? 0 : patience_ms) > 0) {
      const auto count =
          static_cast<std::size_t>(std::max<ssize_t>(read(output, buffer.data(), buffer.size()), 0));
      if (count == 0) pipe.fd = -1;
      ending.printed.append(buffer.data(), std::min(count, limits.kept_bytes - ending.printed.size()));
      printed_bytes += count;
    } else if (was_over) {
      break;
    }

    ending.is_out_of_time =
        !was_over && clock.milliseconds() > 1000.0 * wall_seconds_per_second * limits.seconds;
    if (ending.is_out_of_time) {
      ending.how = out_of_time(limits);
    } else if (printed_bytes > most_printed_bytes) {
      ending.how = "printed more than " + std::to_string(most_printed_bytes >> 20) + " MB";
    } else if (megabytes_in_use(process) > limits.megabytes) {
      ending.how = "used more than " + std::to_string(limits.megabytes) + " MB of memory";
    }
  }
  if (printed_bytes > limits.kept_bytes) ending.printed += "\n[and more]\n";
  return ending;
}

}  // namespace

Ending run_child(const Command& command, const Limits& limits) {
  std::array<int, 2> pipe{};
  if (pipe2(pipe.data(), O_CLOEXEC) != 0)
    throw DeviceError("cannot start " + command.words.front() + ": " + std::strerror(errno));
  const pid_t process = start(command, [&] { confine(limits, pipe[1]); });
  setpgid(process, process);
  close(pipe[1]);
  Ending watched = watch(process, pipe[0], limits);
  kill(-process, SIGKILL);
  close(pipe[0]);
  const int status = wait_for(process);
  if (!watched.how.empty()) return watched;

  Ending ending = ending_of(status);
  ending.printed = std::move(watched.printed);
  ending.is_out_of_time = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
  if (ending.is_out_of_time) ending.how = out_of_time(limits);
  return ending;
}

Ending run_in_foreground(const Command& command) {
  const pid_t process = start(command, [] {});
  const auto handler = std::signal(SIGINT, SIG_IGN);
  const int status = wait_for(process);
  std::signal(SIGINT, handler);
  return ending_of(status);
}

std::optional<std::string> find_program(const std::string& name) {
  const char* const path = std::getenv("PATH");
  const bool is_searched = name.find('/') == std::string::npos && path != nullptr;
  for (const std::string& folder : split(is_searched ? path : ".", ':')) {
    std::filesystem::path file = std::filesystem::absolute(std::filesystem::path(folder) / name);
    if (access(file.c_str(), X_OK) == 0 && !std::filesystem::is_directory(file)) return file;
  }
  return {};
}

}  // namespace gpuduel::user_code

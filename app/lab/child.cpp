#include "lab/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <gpuduel/error.hpp>

#include "compare/timing.hpp"
#include "core/words.hpp"

namespace gpuduel::lab {
namespace {

constexpr int wall_seconds_per_second = 6;
constexpr std::size_t most_shown_bytes = 4000;
constexpr std::size_t most_printed_bytes = 4 << 20;
constexpr rlim_t most_file_bytes = 256 << 20;

/// Runs between fork and exec, where the parent's other threads may hold any lock.
[[noreturn]] void become(char* const* words, const char* folder, const Limits& limits, int output) {
  const auto limit = [](auto resource, rlim_t soft, rlim_t hard) {
    const rlimit both{soft, hard};
    setrlimit(resource, &both);
  };
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  limit(RLIMIT_CPU, limits.seconds, limits.seconds + 1);
  limit(RLIMIT_FSIZE, most_file_bytes, most_file_bytes);
  limit(RLIMIT_CORE, 0, 0);
  const rlim_t bytes = static_cast<rlim_t>(limits.megabytes) << 20;
  if (limits.limits_allocation) limit(RLIMIT_DATA, bytes, bytes);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  if (chdir(folder) == 0) execv(words[0], words);
  _exit(127);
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
      ending.printed.append(buffer.data(), std::min(count, most_shown_bytes - ending.printed.size()));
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
  if (printed_bytes > most_shown_bytes) ending.printed += "\n[and more]\n";
  return ending;
}

}  // namespace

Ending run_child(const std::vector<std::string>& words, const std::string& folder, const Limits& limits) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  std::array<int, 2> pipe{};
  const pid_t process = pipe2(pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (process < 0) throw DeviceError("cannot start " + words.front() + ": " + std::strerror(errno));
  if (process == 0) become(arguments.data(), folder.c_str(), limits, pipe[1]);
  setpgid(process, process);
  close(pipe[1]);
  Ending ending = watch(process, pipe[0], limits);
  kill(-process, SIGKILL);
  close(pipe[0]);
  int status = 0;
  waitpid(process, &status, 0);
  if (!ending.how.empty()) return ending;

  ending.is_success = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  ending.is_out_of_time = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
  if (ending.is_out_of_time) {
    ending.how = out_of_time(limits);
  } else if (WIFSIGNALED(status)) {
    ending.how = std::string("crashed (") + strsignal(WTERMSIG(status)) + ")";
  } else {
    ending.how = "exited with code " + std::to_string(WEXITSTATUS(status));
  }
  return ending;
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

}  // namespace gpuduel::lab

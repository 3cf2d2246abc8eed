#include "duel/activity.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <thread>

#include <gpuduel/error.hpp>

#include "compare/timing.hpp"
#include "duel/worker_files.hpp"

namespace gpuduel::app::duel {
namespace {

Activity* mapped_activity = nullptr;
std::atomic<bool> is_active = false;
std::atomic<Index> activities_begun = 0;

[[noreturn]] void watch_activity(double seconds) {
  Stopwatch waiting;
  for (Index seen = 0;; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
    if (const Index begun = activities_begun; begun != seen || !is_active) {
      seen = begun;
      waiting = {};
    } else if (waiting.milliseconds() > 1000 * seconds) {
      mapped_activity->waited_seconds = seconds;
      _exit(1);
    }
  }
}

}  // namespace

void keep_activity_in(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  void* const memory =
      ftruncate(descriptor, sizeof(Activity)) != 0
          ? MAP_FAILED
          : mmap(nullptr, sizeof(Activity), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) throw DeviceError("cannot map " + file.string() + ": " + std::strerror(errno));
  close(descriptor);
  mapped_activity = static_cast<Activity*>(memory);
}

void limit_activity(double seconds) { std::thread(watch_activity, seconds).detach(); }

void begin_activity(const std::string& code, Index step) {
  std::array<char, 256>& text = mapped_activity->code;
  text[code.copy(text.data(), text.size() - 1)] = '\0';
  mapped_activity->step = step;
  ++activities_begun;
  is_active = true;
}

void end_activity() {
  is_active = false;
  mapped_activity->code.front() = '\0';
}

}  // namespace gpuduel::app::duel

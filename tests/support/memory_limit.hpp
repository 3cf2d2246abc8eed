#pragma once

#include <sys/resource.h>

#include <gpuduel/testing.hpp>

#include <fstream>
#include <string>

namespace gpuduel::testing {

/// Leaves the process so many bytes more than it has, so that tests mean the same on every machine. An
/// allocation that no check foresaw then fails with a message that names no size. Use it in a
/// GPUDUEL_TEST, since it may skip.
class MemoryLimit {
 public:
  explicit MemoryLimit(rlim_t free_bytes = 1'000'000'000) {
    getrlimit(RLIMIT_DATA, &before_);
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmData:";) {
    }
    rlim_t kilobytes = 0;
    status >> kilobytes;
    const rlimit limit{.rlim_cur = 1024 * kilobytes + free_bytes, .rlim_max = before_.rlim_max};
    setrlimit(RLIMIT_DATA, &limit);
    rlimit now{};
    getrlimit(RLIMIT_DATA, &now);
    if (now.rlim_cur != limit.rlim_cur) skip("memory cannot be limited here, as under qemu");
  }
  ~MemoryLimit() { setrlimit(RLIMIT_DATA, &before_); }

 private:
  rlimit before_{};
};

}  // namespace gpuduel::testing

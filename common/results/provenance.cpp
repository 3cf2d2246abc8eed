#include "results/provenance.hpp"

#include <sys/utsname.h>

#include <array>
#include <ctime>

#include <fmt/format.h>

#include "core/replay.hpp"

namespace gpuduel {
namespace {

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &parts)};
}

/// Without the host's name, since result files get published.
std::string system_name() {
  utsname names{};
  if (uname(&names) != 0) return "";
  return fmt::format("{} {} {}", &names.sysname[0], &names.release[0], &names.machine[0]);
}

}  // namespace

std::string_view version() { return GPUDUEL_VERSION; }

Provenance provenance_of(const std::vector<std::string>& command) {
  return {.version = std::string(version()),
          .compiler = GPUDUEL_COMPILER,
          .cuda_compiler = GPUDUEL_CUDA_COMPILER,
          .flags = GPUDUEL_FLAGS,
          .system = system_name(),
          .date = utc_now(),
          .command = shell_command(command)};
}

}  // namespace gpuduel

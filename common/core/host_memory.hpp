// Linux grants more memory than it has, and kills the process that uses it. So we ask first.
#pragma once

#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gpuduel {

/// Less than this is not worth reading a dozen files for.
inline constexpr double bytes_worth_asking = 1 << 24;

struct HostMemory {
  double free_bytes;
  /// Whichever limit leaves the least, such as "on this computer".
  std::string_view limit;
};

/// What this process can still take: of the computer's memory, its cgroups' limits and its own ulimits.
/// /proc and /sys are looked for under `root`.
HostMemory host_memory(const std::string& root = "");

/// Such as "17.2 GB".
std::string bytes_text(double bytes);

/// If so many bytes are not free, a sentence that says so about `what`.
std::optional<std::string> host_shortage(double bytes, std::string_view what);

/// Throws Unsupported with that sentence.
void require_host_memory(double bytes, std::string_view what);

/// The same refusal, from where only std::bad_alloc may be thrown.
class OutOfHostMemory final : public std::bad_alloc {
 public:
  explicit OutOfHostMemory(const std::string& shortage) : message_(shortage) {}
  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike a string, it is copied without throwing.
};

/// For users, to whom "std::bad_alloc" says little.
const char* explain(const std::bad_alloc& error);

}  // namespace gpuduel

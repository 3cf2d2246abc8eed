// Compiling a user's files into a shared library, and keeping it for the next time.
#pragma once

#include <string>
#include <vector>

#include "user_code/child.hpp"
#include "user_code/folders.hpp"

namespace gpuduel::user_code {

/// Kernels get the arithmetic of gpuduel's own: nothing is fused, and subnormals are flushed.
enum class Toolchain {
  /// Plain C++.
  host,
  simulator,
  /// Every load and store is reported to the simulator, which can then find faults.
  checking_simulator,
  /// Branches are reported too, and it can also count.
  counting_simulator,
  nvcc,
};

struct Build {
  Toolchain toolchain = Toolchain::host;
  /// The compiler runs here. Messages name files by the paths that lead from here.
  fs::path folder = ".";
  std::vector<std::string> sources;
  std::vector<std::string> include_folders;
  /// Each is NAME or NAME=VALUE.
  std::vector<std::string> macros;
  /// Further words for the compiler.
  std::vector<std::string> options;
  /// Keeps the libraries that were used last.
  fs::path cache;
  /// For nvcc: the GPU and its driver, since a library for one may not run on another. With none, the
  /// library is for the kind of GPU that the simulator models.
  std::string device;
  Limits limits{.seconds = 600, .megabytes = 4096, .kept_bytes = 1 << 16};
};

struct Library {
  /// Empty if the sources do not compile.
  fs::path path;
  /// The errors, or the warnings of a library that was not in the cache.
  std::string messages;
  /// Thrust's host back end then works on device memory, which the simulator must allow.
  bool uses_thrust = false;

  bool is_built() const { return !path.empty(); }
};

/// The cache is searched by the preprocessed text, so a changed header is noticed. Throws DeviceError if
/// there is no compiler.
Library compile(const Build& build);

// The compilers' paths. Each throws DeviceError, saying how to get one.
std::string cxx_compiler();
std::string nvcc();

/// $GPUDUEL_NVCC, or else the one on the PATH or in /usr/local/cuda. Nothing if that variable is "off".
std::optional<std::string> find_nvcc();

}  // namespace gpuduel::user_code

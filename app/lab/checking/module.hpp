// Compiling a lab's driver, with the student's kernels, into a library that the worker loads.
#pragma once

#include <gpuduel/backend.hpp>

#include "lab/description.hpp"
#include "user_code/compiler.hpp"

namespace gpuduel::lab {

/// Where one side of a lab runs.
struct Target {
  /// "gl" or "cuda".
  std::string side;
  /// "gl", "cuda" or "cuda-sim".
  std::string backend;
  /// Open only for a real CUDA device.
  std::optional<Backend> gpu;
  /// On the simulator: kernels that an installed nvcc refuses do not pass.
  bool consults_nvcc = false;
};

/// For the lab's sides among `wanted`, or else for all. Unless it is named, `cuda` gives way to `cuda-sim`
/// when there is no GPU or no nvcc.
std::vector<Target> choose_targets(const Registry& registry, const Lab& lab,
                                   const std::vector<std::string>& wanted);

/// Whether one of the student's files belongs to this side.
bool is_for(const Target& target, const fs::path& file);

struct Module {
  fs::path path;
  /// If not empty there is no module, and this tells the student why.
  std::string problem;
  bool uses_thrust = false;
};

/// A lab's driver and the student's kernels for one side, in a scratch folder.
class ModuleSources {
 public:
  ModuleSources(const Lab& lab, const Target& target, const Files& work, fs::path cache);

  /// For the simulator, it is instrumented. Throws InputError for a fault of the lab's and DeviceError for
  /// the machine's.
  Module build() const;

  /// For the simulator, and quicker to run.
  Module build_uninstrumented() const;

  const fs::path& folder() const { return folder_.path(); }

 private:
  user_code::Library compile(user_code::Toolchain toolchain, const char* unit) const;
  Module module_of(const user_code::Library& library) const;
  /// Empty if nvcc accepts the kernels, is not installed, or does not work.
  std::string nvcc_errors() const;

  const Target& target_;
  fs::path cache_;
  ScratchFolder folder_;
  std::string missing_file_;
};

}  // namespace gpuduel::lab

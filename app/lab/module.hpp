// Compiling a lab's driver, with the student's kernels, into a library that the worker loads.
#pragma once

#include <gpuduel/backend.hpp>

#include "lab/description.hpp"

namespace gpuduel::lab {

/// Where one side of a lab runs.
struct Target {
  /// "gl" or "cuda".
  std::string side;
  /// "gl", "cuda" or "cuda-sim".
  std::string backend;
  /// Open only for a real CUDA device.
  std::optional<Backend> gpu;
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
};

/// Reuses what `cache` holds. Throws InputError for a fault of the lab's and DeviceError for the machine's.
Module build_module(const Lab& lab, const Target& target, const Files& work, const fs::path& cache);

}  // namespace gpuduel::lab

// The faults and counts of a built-in CUDA variant. The program holds only its plain form, so the
// instrumented one is compiled from the installed sources on first use.
#pragma once

#include <any>
#include <string>
#include <vector>

#include <gpuduel/registry.hpp>

#include "user_code/findings.hpp"

namespace gpuduel::app {

/// The paths in the findings start here.
std::filesystem::path kernel_sources();

/// All of an algorithm's built-in variants for cuda-sim.
std::vector<Variant> instrumented_variants(const Registry& registry, const std::string& algorithm);

/// Runs an instrumented variant. The counts are those of its compute step.
simulator::Findings watch_kernels(const Registry& registry, const Variant& variant, const std::any& input,
                                  simulator::Watching what);

}  // namespace gpuduel::app

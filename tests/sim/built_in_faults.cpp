// Runs the built-in CUDA variants, instrumented, on the conformance suite's small inputs, and fails on any
// fault. Name algorithms to try only those.
#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/conformance.hpp>
#include <gpuduel/gpuduel.hpp>

#include "core/replay.hpp"
#include "profile/kernel_counts.hpp"

namespace gpuduel {
namespace {

/// Stops at the first input with a fault.
bool is_clean(const Registry& registry, const Algorithm& algorithm, const Variant& variant) {
  return std::ranges::all_of(
      testing::conformance_cases(algorithm, testing::Sizes::small), [&](const Case& input) {
        const simulator::Findings findings =
            app::watch_kernels(registry, variant, algorithm.make_input(input), {});
        if (findings.faults.empty()) return true;
        fmt::print("{}replay: gpuduel profile {} {} --on {}\n\n",
                   user_code::describe_faults(findings, app::kernel_sources()), algorithm.name,
                   fmt::join(arguments_of(algorithm, input), " "), variant.id());
        return false;
      });
}

}  // namespace
}  // namespace gpuduel

int main(int argc, char** argv) {
  using namespace gpuduel;
  const Registry registry = builtin_registry();
  int tried = 0;
  int faulty = 0;
  for (const auto& algorithm : registry.algorithms()) {
    if (argc > 1 && std::ranges::count(std::span(argv, argc), algorithm->name) == 0) continue;
    for (const Variant& variant : app::instrumented_variants(registry, algorithm->name)) {
      if (!variant.needs_device.empty()) continue;
      ++tried;
      faulty += is_clean(registry, *algorithm, variant) ? 0 : 1;
    }
  }
  fmt::print("{} of {} variants have faults\n", faulty, tried);
  return tried > 0 && faulty == 0 ? 0 : 1;
}

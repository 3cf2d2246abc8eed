#include "commands/variant_choice.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

namespace gpuduel::app {

Choice choose_variant(const Registry& registry, const std::string& algorithm, const std::string& on,
                      const OpenOptions& wanted, const std::function<Backend(const std::string&)>& open) {
  const auto open_variant = [&](std::string_view id) -> Choice {
    Variant variant = registry.variant(algorithm, id);
    Backend backend = open(variant.backend);
    return {std::move(variant), std::move(backend)};
  };
  if (!on.empty()) return open_variant(on);

  const bool is_device_named = !wanted.device.empty();
  const std::vector<Variant> variants = registry.variants(algorithm);
  std::vector<std::string> problems;
  for (const std::string_view backend : {"cuda", "gl"}) {
    if (std::ranges::find(variants, backend, &Variant::backend) == variants.end()) continue;
    try {
      Choice choice = open_variant(backend);
      if (is_device_named || choice.backend.device().info().kind == DeviceKind::gpu) return choice;
    } catch (const DeviceError& error) {
      problems.push_back(fmt::format("{}: {}", backend, error.what()));
    }
  }
  if (is_device_named)
    throw DeviceError(fmt::format("--device {}: {}", wanted.device, fmt::join(problems, "; ")));
  return open_variant("cpu");
}

}  // namespace gpuduel::app

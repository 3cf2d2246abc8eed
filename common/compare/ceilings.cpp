#include "compare/ceilings.hpp"

#include <memory>

#include "compare/timing.hpp"

namespace gpuduel {
namespace {

/// 0 when the device has no such probe.
double rate_of(Device& device, Ceiling ceiling) {
  constexpr double budget_ms = 60;
  const Device::Scope scope(device);
  const std::unique_ptr<Workspace> workspace = device.make_workspace();
  const std::optional<Probe> probe = device.make_probe(ceiling, *workspace);
  if (!probe) return 0;
  const Measurement measured = measure(device, {.run = [&] { return device.time(probe->run); }}, budget_ms);
  workspace->finish();
  return probe->amount / (measured.timing.median / 1000);
}

}  // namespace

std::optional<Ceilings> measure_ceilings(Device& device) {
  const double read = rate_of(device, Ceiling::read);
  if (read == 0) return {};
  return Ceilings{.read = read,
                  .copy = rate_of(device, Ceiling::copy),
                  .scatter = rate_of(device, Ceiling::scatter),
                  .arithmetic = rate_of(device, Ceiling::arithmetic)};
}

}  // namespace gpuduel

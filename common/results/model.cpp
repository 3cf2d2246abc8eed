#include <gpuduel/results.hpp>

#include <algorithm>
#include <array>

namespace gpuduel {

std::string_view name_of(Status status) {
  constexpr std::array names{"identical", "within-bound", "consistent", "differs", "skipped", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(DeviceKind kind) {
  constexpr std::array names{"cpu", "gpu", "software", "simulated"};
  return names.at(static_cast<std::size_t>(kind));
}

const Result* Comparison::find(std::string_view variant) const {
  const auto found = std::ranges::find(results, variant, &Result::variant);
  return found == results.end() ? nullptr : &*found;
}

const BackendRecord* Results::find(std::string_view backend) const {
  const auto found = std::ranges::find(backends, backend, &BackendRecord::name);
  return found == backends.end() ? nullptr : &*found;
}

std::optional<std::string> reason_against_ratio(const BackendRecord& first, const BackendRecord& second) {
  std::string reasons;
  for (const BackendRecord* record : {&first, &second}) {
    if (record->device && record->device->kind == DeviceKind::gpu) continue;
    reasons += (reasons.empty() ? "" : " and ") + record->name;
    if (!record->device) {
      reasons += " has no device";
    } else {
      reasons += record->device->kind == DeviceKind::simulator ? " is simulated" : " runs on the CPU";
    }
  }
  if (!reasons.empty()) return reasons;
  if (!first.device->uuid.empty() && first.device->uuid == second.device->uuid) return {};
  return first.name + " and " + second.name + " are not on the same GPU";
}

}  // namespace gpuduel

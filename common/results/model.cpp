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

std::string_view name_of(Cache cache) { return cache == Cache::warm ? "warm" : "cold"; }

const Result* Comparison::find(std::string_view variant) const {
  const auto found = std::ranges::find(results, variant, &Result::variant);
  return found == results.end() ? nullptr : &*found;
}

const Result* Comparison::representative(std::string_view backend) const {
  const Result* fastest = nullptr;
  for (const Result& result : results) {
    if (result.backend() != backend || !result.ran()) continue;
    if (result.variant == result.backend() + "/tuned") return &result;
    if (fastest == nullptr || result.compute.median < fastest->compute.median) fastest = &result;
  }
  return fastest;
}

const BackendRecord* Results::find(std::string_view backend) const {
  const auto found = std::ranges::find(backends, backend, &BackendRecord::name);
  return found == backends.end() ? nullptr : &*found;
}

}  // namespace gpuduel

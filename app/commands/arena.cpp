#include "commands/arena.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "compare/equal_share.hpp"

namespace gpuduel::app {

Arena::Arena(const Registry& registry, OpenedBackends& backends, Console& console)
    : registry_(registry), backends_(backends) {
  const BackendRecord* gl = nullptr;
  for (const BackendRecord& record : backends.records()) {
    OpenedBackends::Entry& entry = backends.open(record.name);
    if (!entry.backend) continue;
    if (record.name == "gl") gl = &entry.record;
    if (record.name == "cuda") cuda_ = &entry.backend->device();
    console.progress(0, "the ceilings of " + record.name);
    try {
      entry.record.ceilings = measure_ceilings(entry.backend->device());
    } catch (const Error& error) {
      console.note(fmt::format("the ceilings of {} could not be measured: {}", record.name, error.what()));
    }
  }

  if (gl == nullptr || cuda_ == nullptr) return;
  equal_share_ = find_unequal_share(*gl, backends.open("cuda").record);
  if (!equal_share_) return;
  if (std::shared_ptr<Device> held = hold_to_share(*cuda_, *equal_share_))
    held_.emplace(registry, "cuda", std::move(held));
}

Device& Arena::witness_of(Device& device) {
  const std::string& uuid = device.info().uuid;
  return cuda_ != nullptr && !uuid.empty() && uuid == cuda_->info().uuid ? *cuda_ : device;
}

std::optional<Entrant> Arena::entrant(const Variant& variant) {
  const std::optional<Backend>& backend = backends_.open(variant.backend).backend;
  if (!backend) return {};
  return Entrant{.backend = &*backend,
                 .variant = variant,
                 .must_repeat = !registry_.backend(variant.backend).is_peer,
                 .witness = &witness_of(backend->device())};
}

std::vector<Entrant> Arena::held_entrants(const std::vector<Variant>& variants) {
  if (!held_ || std::ranges::count(variants, "gl", &Variant::backend) == 0) return {};
  // Without a tuned variant the fastest stands for CUDA, and any may turn out to be that.
  const bool has_tuned = std::ranges::count(variants, "cuda/tuned", &Variant::id) > 0;
  std::vector<Entrant> entrants;
  for (const Variant& variant : variants) {
    if (variant.backend == "cuda" && (!has_tuned || variant.name == "tuned" || variant.name == "textbook"))
      entrants.push_back({.backend = &*held_, .variant = variant, .witness = cuda_});
  }
  return entrants;
}

void Arena::rate(Result& result, const Entrant& entrant, const Work& work) {
  if (!result.ran()) return;
  const auto cache_bytes = static_cast<double>(witness_of(entrant.backend->device()).info().cache_bytes);
  result.fits_in_cache = cache_bytes > 0 && work.bytes_read + work.bytes_written <= cache_bytes;

  const std::optional<Ceilings>& ceilings = equal_share_ && is_held(entrant)
                                                ? equal_share_->ceilings
                                                : backends_.open(entrant.variant.backend).record.ceilings;
  if (result.passed() && ceilings && result.compute.timing.median > 0)
    result.share_of_ceiling = floor_ms(work, *ceilings) / result.compute.timing.median;
}

}  // namespace gpuduel::app

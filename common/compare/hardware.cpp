#include "compare/hardware.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "compare/ceilings.hpp"
#include "results/analysis.hpp"

namespace gpuduel {

Hardware::Hardware(const Registry& registry, OpenedBackends& backends, const CompareOptions& options,
                   Results& results)
    : registry_(registry), backends_(backends), results_(results) {
  results.backends = backends.records();
  for (BackendRecord& record : results.backends) {
    if (!record.device) continue;
    Device& device = backends.open(record.name).backend->device();
    if (record.name == "cuda") cuda_ = &device;
    options.on_progress(0, "the ceilings of " + record.name);
    try {
      record.ceilings = measure_ceilings(device);
    } catch (const Error& error) {
      options.on_note(fmt::format("the ceilings of {} could not be measured: {}", record.name, error.what()));
    }
  }
  results.equal_share = find_unequal_share(results);
  if (results.equal_share) hold_cuda_to(*results.equal_share);
}

void Hardware::hold_cuda_to(EqualShare& share) {
  try {
    std::shared_ptr<Device> held = cuda_->share(share.gl_multiprocessors);
    share.ceilings = measure_ceilings(*held);
    share.held_multiprocessors = held->info().multiprocessors;
    held_.emplace(registry_, "cuda", std::move(held));
  } catch (const Error& error) {
    share.problem = error.what();
  }
}

std::optional<OpenedVariant> Hardware::open(const Variant& variant) {
  const std::optional<Backend>& backend = backends_.open(variant.backend).backend;
  if (!backend) return {};
  return OpenedVariant{
      .backend = &*backend,
      .variant = variant,
      .must_repeat = !registry_.backend(variant.backend).is_peer,
      .gpu_monitor = are_on_one_gpu(results_, variant.backend, "cuda") ? cuda_ : &backend->device()};
}

std::vector<OpenedVariant> Hardware::open_held(const std::vector<Variant>& variants) {
  if (!held_ || std::ranges::count(variants, "gl", &Variant::backend) == 0) return {};
  // Without a tuned variant the fastest stands for CUDA, and any may turn out to be that.
  const bool has_tuned = std::ranges::count(variants, "cuda/tuned", &Variant::id) > 0;
  std::vector<OpenedVariant> opened;
  for (const Variant& variant : variants) {
    if (variant.backend == "cuda" && (!has_tuned || variant.name == "tuned" || variant.name == "textbook"))
      opened.push_back({.backend = &*held_, .variant = variant, .gpu_monitor = cuda_});
  }
  return opened;
}

void Hardware::rate(Result& result, const OpenedVariant& opened, const Work& work) const {
  if (!result.ran()) return;
  const auto cache_bytes = static_cast<double>(opened.gpu_monitor->info().cache_bytes);
  result.fits_in_cache = cache_bytes > 0 && work.bytes_read + work.bytes_written <= cache_bytes;

  const std::optional<Ceilings>& ceilings =
      is_held(opened) ? results_.equal_share->ceilings : results_.find(opened.variant.backend)->ceilings;
  if (result.passed() && ceilings && result.compute.median > 0)
    result.share_of_ceiling = floor_ms(work, *ceilings) / result.compute.median;
}

}  // namespace gpuduel

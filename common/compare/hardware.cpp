#include "compare/hardware.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "compare/ceilings.hpp"
#include "results/analysis.hpp"

namespace gpuduel {
namespace {

/// Those of one backend's variants from which a speed-up is made.
std::vector<Variant> paired_variants(std::vector<Variant> variants, const std::string& backend) {
  // Without a tuned variant the fastest stands for the backend, and any may turn out to be that.
  const bool has_tuned = std::ranges::count(variants, backend + "/tuned", &Variant::id) > 0;
  std::erase_if(variants, [&](const Variant& variant) {
    return variant.backend != backend || (has_tuned && variant.name != "tuned" && variant.name != "textbook");
  });
  return variants;
}

}  // namespace

Hardware::Hardware(const Registry& registry, OpenedBackends& backends, const CompareOptions& options,
                   Results& results)
    : registry_(registry), backends_(backends), results_(results) {
  results.backends = backends.records();
  for (BackendRecord& record : results.backends) measure(record, options);
  results.equal_share = find_unequal_share(results);
  if (!results.equal_share) return;
  hold_cuda_to(*results.equal_share);

  const auto wide = std::ranges::find(registry.backends(), "gl", &BackendInfo::mode_of);
  if (wide == registry.backends().end() || !options.on.empty()) return;
  wide_ = wide->name;
  if (results.find(wide_) != nullptr) return;
  const auto gl = std::ranges::find(results.backends, "gl", &BackendRecord::name);
  measure(*results.backends.insert(gl + 1, backends.open(wide_).record), options);
}

void Hardware::measure(BackendRecord& record, const CompareOptions& options) {
  if (!record.device) return;
  Device& device = backends_.open(record.name).backend->device();
  if (record.name == "cuda") cuda_ = &device;
  options.on_progress(0, "the ceilings of " + record.name);
  try {
    record.ceilings = measure_ceilings(device);
  } catch (const Error& error) {
    options.on_note(fmt::format("the ceilings of {} could not be measured: {}", record.name, error.what()));
  }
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
      .gpu_monitor = are_on_one_gpu(results_, variant.backend, "cuda") ? cuda_ : &backend->device(),
      .repeats_transfers = variant.backend != wide_};
}

std::vector<Variant> Hardware::wide_controls(const std::vector<Variant>& variants) const {
  // A required backend is among the variants already.
  if (wide_.empty() || std::ranges::count(variants, wide_, &Variant::backend) > 0) return {};
  std::vector<Variant> controls = paired_variants(variants, "gl");
  for (Variant& control : controls) control.backend = wide_;
  return controls;
}

std::vector<OpenedVariant> Hardware::open_held(const std::vector<Variant>& variants) {
  if (!held_ || std::ranges::count(variants, "gl", &Variant::backend) == 0) return {};
  std::vector<OpenedVariant> opened;
  for (const Variant& variant : paired_variants(variants, "cuda"))
    opened.push_back(
        {.backend = &*held_, .variant = variant, .gpu_monitor = cuda_, .repeats_transfers = false});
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

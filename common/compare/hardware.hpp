#pragma once

#include <optional>
#include <vector>

#include <gpuduel/compare.hpp>

#include "compare/opened_backends.hpp"
#include "compare/opened_variant.hpp"

namespace gpuduel {

/// The opened backends with their ceilings. Where fragment shaders get only a share of the GPU, also the two
/// controls: CUDA held to that share, and GL's shaders on the whole GPU.
class Hardware {
 public:
  /// Measures every backend that `backends` has opened, and records what it finds in `results`, which must
  /// outlive it. `options` must have its callbacks.
  Hardware(const Registry& registry, OpenedBackends& backends, const CompareOptions& options,
           Results& results);

  /// Nothing if the variant's backend has no device.
  std::optional<OpenedVariant> open(const Variant& variant);

  /// The variants that repeat the GL ones among `variants` on the whole GPU, where that is needed.
  std::vector<Variant> wide_controls(const std::vector<Variant>& variants) const;

  /// Those of `variants` that must run again on the equal share, for a speed-up to be split into its factors.
  std::vector<OpenedVariant> open_held(const std::vector<Variant>& variants);
  bool is_held(const OpenedVariant& opened) const { return held_ && opened.backend == &*held_; }

  /// Adds what the hardware says of a time: its share of the ceiling, and whether the work fits in the cache.
  void rate(Result& result, const OpenedVariant& opened, const Work& work) const;

 private:
  void measure(BackendRecord& record, const CompareOptions& options);
  void hold_cuda_to(EqualShare& share);

  const Registry& registry_;
  OpenedBackends& backends_;
  const Results& results_;
  Device* cuda_ = nullptr;
  std::optional<Backend> held_;
  /// The mode of GL that was opened as a control. Empty if none was.
  std::string wide_;
};

}  // namespace gpuduel

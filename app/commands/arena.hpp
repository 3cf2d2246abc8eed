#pragma once

#include <optional>
#include <vector>

#include "compare/opened_backends.hpp"
#include "compare/timed_job.hpp"
#include "terminal/console.hpp"

namespace gpuduel::app {

/// The opened backends with their ceilings, and CUDA once more where it has to be held to GL's share of the
/// GPU.
class Arena {
 public:
  /// Measures the ceilings of every backend that `backends` has opened.
  Arena(const Registry& registry, OpenedBackends& backends, Console& console);

  const std::optional<EqualShare>& equal_share() const { return equal_share_; }

  /// Nothing if the variant's backend has no device.
  std::optional<Entrant> entrant(const Variant& variant);

  /// Those of `variants` that the attribution needs again on the equal share.
  std::vector<Entrant> held_entrants(const std::vector<Variant>& variants);
  bool is_held(const Entrant& entrant) const { return held_ && entrant.backend == &*held_; }

  /// Adds what the hardware says of a time: its share of the ceiling, and whether the work fits in the cache.
  void rate(Result& result, const Entrant& entrant, const Work& work);

 private:
  /// CUDA knows more of a GPU than GL does, so it speaks for both.
  Device& witness_of(Device& device);

  const Registry& registry_;
  OpenedBackends& backends_;
  Device* cuda_ = nullptr;
  std::optional<EqualShare> equal_share_;
  std::optional<Backend> held_;
};

}  // namespace gpuduel::app

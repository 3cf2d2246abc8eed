#pragma once

#include <optional>

#include <gpuduel/contract.hpp>
#include <gpuduel/device.hpp>

namespace gpuduel {

/// The most that a backend was seen to do in a second.
struct Ceilings {
  /// Bytes.
  double read = 0;
  /// Bytes read plus bytes written.
  double copy = 0;
  /// Values written to scattered places.
  double scatter = 0;
  /// Float operations, counting a multiply-add as two.
  double arithmetic = 0;
};

/// Nothing for a device whose speed means nothing.
std::optional<Ceilings> measure_ceilings(Device& device);

/// The time that the work takes at the ceilings: that of its bytes or of its operations, whichever is longer.
double floor_ms(const Work& work, const Ceilings& ceilings);

}  // namespace gpuduel

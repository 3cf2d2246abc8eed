#pragma once

#include <gpuduel/backend.hpp>

namespace gpuduel {

/// A variant with the opened backend on which it is to run.
struct OpenedVariant {
  const Backend* backend = nullptr;
  Variant variant;
  bool must_repeat = true;
  /// The device to ask about this GPU's memory, cache and throttling. OpenGL cannot tell, but CUDA on the
  /// same GPU can.
  Device* gpu_monitor = nullptr;
  /// False for a control, whose transfers are those of the variant that it repeats.
  bool repeats_transfers = true;
};

}  // namespace gpuduel

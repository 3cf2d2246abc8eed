// A small algorithm and a pretend GPU, on which tests plant variants that are wrong in known ways.
#pragma once

#include <gpuduel/backend.hpp>
#include <gpuduel/contract.hpp>

namespace gpuduel::planted {

struct Negate {
  static constexpr std::string_view name = "negate";

  struct Input {
    Array<float> values;
  };

  struct Output {
    Array<float> values;
  };

  static Algorithm contract();
};

/// Backends "gl" and "cuda" on one pretend GPU, each with a right `tuned` variant. "cuda" also has these:
/// one-bit, skips-last, gives-nan, keeps-first-answer, spoils-input, too-short, throws, declines, peeks and
/// allocates-late. "absent" has a variant and no device.
Registry registry(const std::string& cuda_uuid = "one card");

/// A device that does nothing, and whose timer reports this share of the true time.
std::shared_ptr<Device> pretend_gpu(const std::string& uuid, double timer_share = 1);

}  // namespace gpuduel::planted

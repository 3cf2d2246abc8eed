// Equal bits rest on a few things that OpenGL does not promise; docs/equality.md lists them.
#pragma once

#include <string>
#include <vector>

namespace gpuduel {

struct BrokenAssumption {
  /// "flushing", "rounding" or "blending"; or "running" if the checks themselves failed.
  std::string name;
  /// What the driver was seen to do.
  std::string detail;
};

/// A Device may derive from this too, and `devices` then asks it.
class ChecksAssumptions {
 public:
  ChecksAssumptions() = default;
  virtual ~ChecksAssumptions() = default;
  ChecksAssumptions(const ChecksAssumptions&) = delete;
  ChecksAssumptions& operator=(const ChecksAssumptions&) = delete;

  /// Runs a few small computations. Returns at most one entry of each name.
  virtual std::vector<BrokenAssumption> broken_assumptions() = 0;
};

}  // namespace gpuduel

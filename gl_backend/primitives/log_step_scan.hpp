// Hillis and Steele's scan, as the lectures show it: log n passes, each over all the values.
#pragma once

#include "primitives/pyramid_scan.hpp"

namespace gpuduel::gl {

class LogStepScan {
 public:
  static constexpr Packing packing{};

  LogStepScan(Workspace& gpu, Index count, const ScanKind& kind = {});

  /// Both are lists of `count` values, as bits, one to a texel.
  void run(const Texture& from, const Texture& into) const;

 private:
  ScanKind kind_;
  Program step_;
  Texture spare_;
};

}  // namespace gpuduel::gl

// A whole scan on textures. Other algorithms can use it as it is, and search its result with
// shaders/common/search.glsl.
#pragma once

#include <vector>

#include <gpuduel/algorithms/scan.hpp>
#include <gpuduel/gl.hpp>

namespace gpuduel::gl {

struct ScanKind {
  ElementType type = ElementType::u32;
  Scan::Op op = Scan::Op::sum;
  bool exclusive = false;
};

/// What shaders/scan/operation.glsl needs. It also takes the uniform `largest`.
Defines scan_defines(ElementType type, Scan::Op op);

/// Totals of ever larger groups on the way up, and their scans on the way down: O(n) work in all.
class PyramidScan {
 public:
  static constexpr Packing packing = rgba;

  PyramidScan(Workspace& gpu, Index count, const ScanKind& kind = {});

  /// Both are lists of `count` values, as bits, with `rgba` packing.
  void run(const Texture& from, const Texture& into) const;

 private:
  struct Level {
    Texture totals;
    Texture scanned;
  };

  void scan_level(std::size_t level, const Texture& values, const Texture& into) const;

  ScanKind kind_;
  Program up_;
  Program down_;
  std::vector<Level> levels_;
};

}  // namespace gpuduel::gl

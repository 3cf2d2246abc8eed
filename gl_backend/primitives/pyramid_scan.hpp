// A whole scan on textures. Other algorithms can use it as it is, and search its result with
// shaders/common/search.glsl.
#pragma once

#include <optional>
#include <vector>

#include "primitives/scan_operations.hpp"

namespace gpuduel::gl {

struct ScanKind {
  ElementType type = ElementType::u32;
  Scan::Op op = Scan::Op::sum;
  bool exclusive = false;
  /// Scans each row of a grid that has this many.
  std::optional<Index> rows;
};

/// Totals of ever larger groups on the way up, and their scans on the way down: O(n) work in all. Float sums
/// have the bits of scan's reference.
class PyramidScan {
 public:
  static constexpr Packing packing = rgba;
  /// As many as a texel has values, so that shaders scan both in the same way.
  static constexpr Index group_texels = 4;
  /// Of `scanned_texel` in shaders/scan/pyramid.glsl.
  static constexpr Index turns = 2 * group_texels;

  PyramidScan(Workspace& gpu, Index count, const ScanKind& kind = {});

  /// Both are lists of `count` values, as bits, with `rgba` packing.
  void run(const Texture& from, const Texture& into) const;

  /// For a shader that includes shaders/scan/pyramid.glsl itself.
  Defines defines() const;

 private:
  struct Level {
    Texture totals;
    Texture scanned;
  };

  const Texture& scan_groups(std::size_t level, const Texture& values) const;
  void scan_level(std::size_t level, const Texture& values, const Texture& into) const;

  ScanKind kind_;
  Program up_;
  Program down_;
  std::vector<Level> levels_;
};

}  // namespace gpuduel::gl

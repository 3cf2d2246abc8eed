// A whole stable sort on textures. Other algorithms can use it as it is.
#pragma once

#include <optional>

#include "primitives/cells.hpp"

namespace gpuduel::gl {

/// One pass sorts runs of sixteen keys, and each later pass doubles the runs.
class MergeSort {
 public:
  MergeSort(Workspace& gpu, Index count, ElementType type, bool with_indices);

  /// All are lists of `count` values, as bits, packed `in_cells`. `indices` gets where each key stood, and is
  /// null for a sort without them.
  void run(const Texture& keys, const Texture& sorted, const Texture* indices = nullptr) const;

 private:
  Texture spare_keys_;
  std::optional<Texture> spare_indices_;
  Program sort_cells_;
  Program merge_;
};

}  // namespace gpuduel::gl

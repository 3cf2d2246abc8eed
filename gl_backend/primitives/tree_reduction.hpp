// A whole reduction on textures, in the contract's order. Other algorithms can use it as it is.
#pragma once

#include <vector>

#include "primitives/reduce_operations.hpp"

namespace gpuduel::gl {

/// How many levels of the tree one pass takes.
struct TreeMethod {
  const char* shader;
  /// Of the list of values.
  Packing packing;
  /// Of a list with no planes. From one with planes, a fragment takes a texel of each.
  Index texels_per_fragment;
};

inline constexpr TreeMethod by_pairs{"reduce/pairs.frag", {}, 2};
inline constexpr TreeMethod by_subtrees{"reduce/subtrees.frag", rgba, 16};

class TreeReduction {
 public:
  TreeReduction(Workspace& gpu, ElementType type, Index count, Reduce::Op op,
                const TreeMethod& method = by_subtrees);

  /// `values` is a list of bits with the method's packing. Returns a texture of one texel.
  const Texture& run(const Texture& values) const;

  Scalar download() const { return operation_.download(levels_.back()); }

 private:
  ReduceOperation operation_;
  Index count_;
  Program first_pass_;
  Program later_pass_;
  std::vector<Texture> levels_;
};

}  // namespace gpuduel::gl

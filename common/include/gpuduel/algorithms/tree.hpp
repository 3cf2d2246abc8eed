#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// A binary radix tree over the points' Morton codes, with a box around each node.
struct Tree {
  static constexpr std::string_view name = "tree";

  struct Input {
    /// One row for each of the n points.
    Array<float> points;
    /// 2 or 3. Unset: 2.
    std::optional<int> dimensions;
  };

  /// Nodes 0 to n - 2 are inner, and 0 is the root. Node n - 1 + i is the leaf of the point `order[i]`.
  struct Output {
    /// The points' rows, by rising code and then by rising row.
    Array<std::uint32_t> order;
    /// In that order.
    Array<std::uint32_t> codes;
    /// The left and the right child of each inner node.
    Array<std::int32_t> children;
    /// The least and then the greatest coordinates under each inner node.
    Array<float> boxes;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

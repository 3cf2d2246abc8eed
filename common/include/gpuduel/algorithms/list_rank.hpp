#pragma once

#include <cstdint>
#include <string_view>

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Algorithm;

/// How far each node of some linked lists, or of a forest, is from its root.
struct ListRank {
  static constexpr std::string_view name = "list-rank";

  struct Input {
    /// The next node, counted from 0. A root has -1, or itself.
    Array<std::int32_t> links;
  };

  /// A node whose links run into a cycle has -1 in both.
  struct Output {
    /// The number of links to the root.
    Array<std::int32_t> ranks;
    Array<std::int32_t> roots;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

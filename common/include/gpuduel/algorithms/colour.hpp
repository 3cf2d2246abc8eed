#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>
#include <gpuduel/sparse_matrix.hpp>

namespace gpuduel {

struct Algorithm;

/// Greedy colouring: each node in turn takes the lowest colour that none of its neighbours has.
struct Colouring {
  static constexpr std::string_view name = "colour";

  /// `degree` visits nodes with more neighbours first. Ties, and all of `random`, go by the rising first word
  /// of Philox at the counter (node, 0, 0, 0), and then by the rising node.
  enum class Order { degree, random };

  struct Input {
    SparseMatrix graph;
    Order order = Order::degree;
    /// Philox's key.
    std::uint64_t seed = 1;
    /// For generated graphs only: the edges drawn for each node. Unset means 16.
    std::optional<std::int32_t> degree;

    SparseMatrix neighbours() const { return graph.undirected().without_self_loops(); }
  };

  struct Output {
    /// From 0.
    Array<std::int32_t> colours;
    /// The highest colour, plus 1.
    std::int32_t count = 0;
    /// The graph's.
    Array<std::int64_t> ids;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

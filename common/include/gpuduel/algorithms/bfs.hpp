#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>
#include <gpuduel/sparse_matrix.hpp>

namespace gpuduel {

struct Algorithm;

/// Breadth-first search: how many edges lead from one node to each of the others.
struct Bfs {
  static constexpr std::string_view name = "bfs";

  struct Input {
    SparseMatrix graph;
    /// Counted from 0, whatever the file calls it.
    std::int32_t source = 0;
    /// Adds the reverse of each edge.
    bool undirected = false;
    /// For generated graphs only: the edges drawn for each node. Unset means 16.
    std::optional<std::int32_t> degree;

    SparseMatrix out_lists() const { return undirected ? graph.undirected() : graph; }
    SparseMatrix in_lists() const { return out_lists().reversed(); }
  };

  /// A node that is not reached has -1 as its level and its parent.
  struct Output {
    Array<std::int32_t> levels;
    /// The lowest in-neighbour that is one level nearer. The source is its own parent.
    Array<std::int32_t> parents;
    /// The graph's.
    Array<std::int64_t> ids;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

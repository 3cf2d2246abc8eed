#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <gpuduel/array.hpp>
#include <gpuduel/sparse_matrix.hpp>

namespace gpuduel {

struct Algorithm;

/// The share of its time that a random walker spends at each node.
struct PageRank {
  static constexpr std::string_view name = "pagerank";

  struct Input {
    SparseMatrix graph;
    /// The chance that the walker follows an edge, and does not jump.
    float damping = 0.85F;
    /// It stops after an iteration whose changes add up to no more than this.
    float tolerance = 1e-6F;
    /// The most that it makes, 1 or more.
    std::int32_t iterations = 200;
    /// Adds the reverse of each edge.
    bool undirected = false;
    /// For generated graphs only: the edges drawn for each node. Unset means 16.
    std::optional<std::int32_t> degree;

    SparseMatrix out_lists() const { return undirected ? graph.undirected() : graph; }
    SparseMatrix in_lists() const { return out_lists().reversed(); }
  };

  struct Output {
    Array<float> ranks;
    /// How many times the ranks were replaced.
    std::int32_t iterations = 0;
    /// The graph's.
    Array<std::int64_t> ids;
  };

  static Algorithm contract();
};

}  // namespace gpuduel

// Small graphs, and the published ones whose answers are known.
#pragma once

#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include <gpuduel/files.hpp>
#include <gpuduel/testing.hpp>

namespace gpuduel::testing {

using Whole = std::vector<std::int32_t>;

inline SparseMatrix graph_of(Index nodes, const std::vector<SparseMatrix::Entry>& edges) {
  return SparseMatrix::from_entries(nodes, nodes, edges);
}

/// Every node but 0 has an edge to node 0.
inline SparseMatrix inward_star(std::int32_t nodes) {
  std::vector<SparseMatrix::Entry> edges;
  for (std::int32_t node = 1; node < nodes; ++node) edges.push_back({node, 0});
  return graph_of(nodes, edges);
}

inline SparseMatrix published(const std::string& name) { return read_sparse_matrix(data_file(name)); }

/// Of those that are not -1.
inline Index total_of(const Array<std::int32_t>& values) {
  return std::accumulate(values.begin(), values.end(), Index{0},
                         [](Index sum, std::int32_t value) { return value < 0 ? sum : sum + value; });
}

}  // namespace gpuduel::testing

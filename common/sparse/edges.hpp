// Sorts edges into rows, on all cores.
#pragma once

#include <atomic>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <gpuduel/reference.hpp>

#include "sparse/matrix.hpp"

namespace gpuduel::sparse {

/// Throws InputError if so many edges, before duplicates merge, are too many for a graph or for the host.
void require_edges_fit(Index nodes, double edges);

/// Sorts each row and merges its duplicates.
SparseMatrix tidied(const std::vector<std::int32_t>& starts, std::vector<std::int32_t> indices,
                    std::optional<bool> is_symmetric);

struct GraphPlan {
  Index nodes = 0;
  /// The edges come from so many items, such as rows or random draws.
  Index items = 0;
  /// With duplicates.
  double most_edges = 0;
  std::optional<bool> is_symmetric;
};

/// `list_edges(item, add)` calls `add(from, to)` for each of an item's edges. It runs twice, first to count
/// them and then to place them, so the unsorted edges are never stored.
template <class ListEdges>
SparseMatrix build_graph(const GraphPlan& plan, const ListEdges& list_edges) {
  require_edges_fit(plan.nodes, plan.most_edges);
  const auto for_each_edge = [&](const auto& add) {
    parallel_for(plan.items, 64, [&](Index begin, Index end) {
      for (Index item = begin; item < end; ++item) list_edges(item, add);
    });
  };
  const auto next = [](std::int32_t& counter) {
    return std::atomic_ref(counter).fetch_add(1, std::memory_order_relaxed);
  };

  std::vector<std::int32_t> starts(plan.nodes + 1);
  for_each_edge([&](Index from, Index) { next(starts[from + 1]); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<std::int32_t> places = starts;
  std::vector<std::int32_t> indices(starts.back());
  for_each_edge([&](Index from, Index to) { indices[next(places[from])] = static_cast<std::int32_t>(to); });
  return tidied(starts, std::move(indices), plan.is_symmetric);
}

}  // namespace gpuduel::sparse

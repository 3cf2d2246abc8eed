#include "sparse/edges.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/host_memory.hpp"

namespace gpuduel::sparse {

void require_edges_fit(Index nodes, double edges) {
  require_countable(static_cast<double>(nodes), "rows");
  require_countable(edges, "entries");
  // Three arrays of starts, and the indices before and after duplicates merge.
  require_host_memory(12 * static_cast<double>(nodes) + 8 * edges,
                      fmt::format("a graph of {} nodes and up to {:.0f} edges", nodes, edges));
}

SparseMatrix tidied(const std::vector<std::int32_t>& starts, std::vector<std::int32_t> indices,
                    std::optional<bool> is_symmetric) {
  std::vector<std::int32_t> kept_starts(starts.size());
  for_each_row(starts, [&](Index row) {
    std::int32_t* const first = indices.data() + starts[row];
    std::int32_t* const last = indices.data() + starts[row + 1];
    if (!std::is_sorted(first, last)) std::sort(first, last);
    kept_starts[row + 1] = static_cast<std::int32_t>(std::unique(first, last) - first);
  });
  std::partial_sum(kept_starts.begin(), kept_starts.end(), kept_starts.begin());

  if (kept_starts.back() < starts.back()) {
    std::vector<std::int32_t> kept(kept_starts.back());
    for_each_row(kept_starts, [&](Index row) {
      std::copy_n(indices.data() + starts[row], kept_starts[row + 1] - kept_starts[row],
                  kept.data() + kept_starts[row]);
    });
    indices = std::move(kept);
  }
  return adopt(std::ssize(starts) - 1, std::move(kept_starts), std::move(indices), is_symmetric);
}

}  // namespace gpuduel::sparse

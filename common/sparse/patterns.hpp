// Generated graphs. Their edges do not depend on the seed, so one job can take two seeds' inputs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <gpuduel/generate.hpp>
#include <gpuduel/sparse_matrix.hpp>

namespace gpuduel::sparse {

/// uniform, rmat, grid, path, star, isolated and directed.
std::vector<std::string> graph_patterns();

/// A size that cannot fit is refused before any edge is drawn. An unset `degree` is 16.
SparseMatrix generate_graph(const Recipe& recipe, std::optional<std::int32_t> degree);

}  // namespace gpuduel::sparse

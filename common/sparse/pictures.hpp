#pragma once

#include <functional>
#include <vector>

#include <gpuduel/picture.hpp>
#include <gpuduel/sparse_matrix.hpp>

namespace gpuduel::sparse {

/// Where a matrix has entries, darker where it has more. A strip on the right gives each row a colour.
Picture draw_pattern(const SparseMatrix& matrix, const std::function<Colour(Index row)>& colour_of,
                     const char* strip_name);

/// The same, with the rows' values on colour_map's ramp. Of rows that share a pixel, the largest in size
/// shows.
Picture draw_pattern(const SparseMatrix& matrix, const Array<float>& values, const char* strip_name);

/// A bar for each count, on a logarithmic scale with a line at 1, 10, 100...
Picture draw_bars(const std::vector<Index>& counts, const char* place_name, const char* count_name);

}  // namespace gpuduel::sparse

// What the library does with a SparseMatrix beyond its public members.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include <gpuduel/sparse_matrix.hpp>

namespace gpuduel::sparse {

/// Of rows, of columns and of entries.
inline constexpr Index largest_count = std::numeric_limits<std::int32_t>::max();

/// Throws InputError if a matrix cannot have so many `things`.
void require_countable(double count, const char* things);

/// Throws InputError unless the matrix is square.
void require_square(const SparseMatrix& graph);

/// A matrix of ones from arrays that are known to be valid. An unset `is_symmetric` is found when needed.
SparseMatrix adopt(Index columns, std::vector<std::int32_t> starts, std::vector<std::int32_t> indices,
                   std::optional<bool> is_symmetric);

SparseMatrix with_values(const SparseMatrix& matrix, Array<float> values);

/// What a job is prepared from.
SparseMatrix form_of(const SparseMatrix& matrix);
bool have_one_form(const SparseMatrix& first, const SparseMatrix& second);

/// Calls `body(row)` for every row, on threads that get about equal numbers of rows plus entries.
void for_each_row(std::span<const std::int32_t> starts, const std::function<void(Index row)>& body);

}  // namespace gpuduel::sparse

#pragma once

#include <string_view>

#include "formats/sparse/loaded_matrix.hpp"

namespace gpuduel::formats {

/// Whether the text starts with the banner. A file that is named .mtx and lacks it fails, since its entries
/// would pass for a table.
bool is_matrix_market(std::string_view text, const Source& source);

/// Its rows are numbered from 0.
LoadedMatrix read_matrix_market(std::string_view text, const Source& source);

/// With its zeros written out, in f64 or, for whole numbers, i64.
AnyArray read_dense_matrix_market(std::string_view text, const Source& source);

}  // namespace gpuduel::formats

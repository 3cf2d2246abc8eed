#pragma once

#include <string>

#include "formats/sparse/loaded_matrix.hpp"

namespace gpuduel::formats {

/// A table of two whole columns, as UTF-8 text or as an array file. The nodes are the ids that occur, rising.
LoadedMatrix read_edge_list(std::string bytes, const Source& source);

}  // namespace gpuduel::formats

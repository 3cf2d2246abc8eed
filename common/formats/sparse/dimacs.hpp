#pragma once

#include <string_view>

#include "formats/sparse/loaded_matrix.hpp"

namespace gpuduel::formats {

/// Whether the first line after the comments states a problem, as "p edge 5 7" does.
bool is_dimacs(std::string_view text);

/// Whether it is an edge, as "e 1 2" is: a DIMACS file that has lost its problem line.
bool starts_with_dimacs_edge(std::string_view text);

/// Its nodes are numbered from 0.
LoadedMatrix read_dimacs(std::string_view text, const Source& source);

}  // namespace gpuduel::formats

#pragma once

#include <string_view>

#include "formats/arrays/loaded_array.hpp"
#include "formats/source.hpp"

namespace gpuduel::formats {

bool is_tsplib(std::string_view text);

/// The nodes' coordinates in the file's order, as the columns x and y.
LoadedArray read_tsplib(std::string_view text, const Source& source);

}  // namespace gpuduel::formats

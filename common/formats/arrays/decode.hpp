#pragma once

#include <string>

#include "formats/arrays/loaded_array.hpp"
#include "formats/source.hpp"

namespace gpuduel::formats {

/// Reads the bytes of a file in any of the formats, which it tells apart by their content.
LoadedArray decode(std::string bytes, const Source& source);

}  // namespace gpuduel::formats

#pragma once

#include <string>

#include "formats/arrays/loaded_array.hpp"
#include "formats/source.hpp"

namespace gpuduel::formats {

/// Reads the bytes of a file in any of the formats, which it tells apart by their content.
LoadedArray decode(std::string bytes, const Source& source);

/// In the type and the form that the caller asked for. The values are shared unless their type changes.
AnyArray as_wanted(const AnyArray& stored, const Source& source);

}  // namespace gpuduel::formats

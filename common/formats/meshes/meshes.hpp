// Of a mesh only the vertices are read: every one, in the file's order.
#pragma once

#include <string_view>

#include "formats/arrays/loaded_array.hpp"
#include "formats/source.hpp"

namespace gpuduel::formats {

/// Wavefront OBJ has no signature, so it is told by its statements, or else by the file's name.
bool is_obj(std::string_view text, const Source& source);
LoadedArray read_obj(std::string_view text, const Source& source);

/// Greg Turk's polygon format, as text or in either byte order.
bool is_ply(std::string_view bytes);
LoadedArray read_ply(std::string_view bytes, const Source& source);

}  // namespace gpuduel::formats

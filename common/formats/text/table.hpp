#pragma once

#include "formats/arrays/loaded_array.hpp"
#include "formats/text/layout.hpp"

namespace gpuduel::formats {

/// The chosen columns of every row, in the type and the form that the caller asked for.
LoadedArray read_table(const Layout& layout, const Source& source);

}  // namespace gpuduel::formats

#pragma once

#include "formats/layout.hpp"
#include "formats/loaded_array.hpp"

namespace gpuduel::formats {

/// The chosen columns of every row, in the type and the form that the caller asked for.
LoadedArray read_table(const Layout& layout, const Source& source);

}  // namespace gpuduel::formats

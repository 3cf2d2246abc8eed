#pragma once

#include <gpuduel/array.hpp>

namespace gpuduel::formats {

/// Throws InputError for a picture with no pixels, or with more than image viewers open.
void require_picture_size(Index width, Index height);

/// Whether it is rows by columns by 1 to 4 channels.
bool has_channels(const AnyArray& array);

}  // namespace gpuduel::formats

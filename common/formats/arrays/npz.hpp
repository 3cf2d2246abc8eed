#pragma once

#include <string_view>

#include "formats/source.hpp"

namespace gpuduel::formats {

/// The array of NumPy's .npz archive. The caller's columns name one of several, or lists to put side by side.
/// Of a lone array they may also choose columns.
AnyArray decode_npz(std::string_view bytes, const Source& source);

}  // namespace gpuduel::formats

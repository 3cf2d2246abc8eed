#pragma once

#include <string>
#include <string_view>

#include "formats/source.hpp"

namespace gpuduel::formats {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Row-major, in the narrowest element type that holds every value of the stored one.
AnyArray decode_npy(std::string_view bytes, const Source& source);

/// What precedes the array's own bytes in an .npy file.
std::string npy_header(const AnyArray& array);

}  // namespace gpuduel::formats

#pragma once

#include <string>

#include "formats/source.hpp"

namespace gpuduel::formats {

/// Text in UTF-8, UTF-16 or Windows-1252, as UTF-8 with no byte-order mark. Fails for anything but text.
std::string to_utf8(std::string bytes, const Source& source);

}  // namespace gpuduel::formats

#pragma once

#include <string>
#include <string_view>

#include "formats/source.hpp"

namespace gpuduel::formats {

inline constexpr std::string_view gzip_magic = "\x1F\x8B";

/// No deflated data, as in gzip, zip and PNG, grows by more than this.
inline constexpr Index best_deflate_ratio = 1032;

/// What a .gz file holds. Fails before that outgrows the free memory.
std::string gunzip(std::string_view bytes, const Source& source);

}  // namespace gpuduel::formats

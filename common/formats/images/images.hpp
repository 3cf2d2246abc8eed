#pragma once

#include <string_view>

#include "formats/source.hpp"

namespace gpuduel::formats {

inline constexpr std::string_view png_magic = "\x89PNG";

/// An i32 grid of the stored samples, or of their luma when the image has colour.
AnyArray decode_png(std::string_view bytes, const Source& source);

/// PGM, or one of its relatives that decode_pgm refuses.
bool is_netpbm(std::string_view bytes);

/// An i32 grid of the stored samples.
AnyArray decode_pgm(std::string_view bytes, const Source& source);

}  // namespace gpuduel::formats

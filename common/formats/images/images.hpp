#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/source.hpp"

namespace gpuduel::formats {

inline constexpr std::string_view png_magic = "\x89PNG";
inline constexpr std::string_view jpeg_magic = "\xFF\xD8\xFF";

inline constexpr std::string_view luma_remark =
    "the colour image is read as its luma, 0.299 R + 0.587 G + 0.114 B";

/// For Form::channels: `samples` as f32 from 0 to 1, where `greatest` stands for 1.
AnyArray as_fractions(Shape shape, const std::vector<std::int32_t>& samples, Index greatest);

/// An i32 grid of the stored samples, or of their luma when the image has colour. With Form::channels, these
/// three give `as_fractions` of every channel.
AnyArray decode_png(std::string_view bytes, const Source& source);

/// The same for a JPEG.
AnyArray decode_jpeg(std::string_view bytes, const Source& source);

/// PGM, or one of its relatives that decode_pgm refuses.
bool is_netpbm(std::string_view bytes);

/// An i32 grid of the stored samples.
AnyArray decode_pgm(std::string_view bytes, const Source& source);

}  // namespace gpuduel::formats

// Conversions between encodings, by iconv. Each run of bytes that an encoding does not define becomes U+FFFD.
#pragma once

#include <string>
#include <string_view>

namespace gpuduel::formats {

struct Encoding {
  /// As iconv knows it.
  const char* name;
  std::size_t unit_bytes = 1;
};

/// Throws InputError if this system cannot convert from that encoding.
std::string utf8_of(std::string_view bytes, Encoding encoding);

/// Between UTF-8 and one wchar_t for each character.
std::wstring code_points(std::string_view utf8);
std::string utf8_of(std::wstring_view letters);

}  // namespace gpuduel::formats

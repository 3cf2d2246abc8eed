#include "formats/text/encoding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "formats/text/unicode.hpp"

namespace gpuduel::formats {
namespace {

using namespace std::string_view_literals;

/// Only the stretch from the first to the last byte outside ASCII can fail, and mostly that is the header.
bool is_utf8(std::string_view bytes) {
  char all_bits = 0;
  for (const char byte : bytes) all_bits |= byte;  // Unlike a search, this loop is vectorised.
  if ((all_bits & 0x80) == 0) return true;
  const auto is_beyond_ascii = [](char byte) { return (byte & 0x80) != 0; };
  const auto* const first = std::ranges::find_if(bytes, is_beyond_ascii);
  const std::string_view stretch(first,
                                 std::ranges::find_if(bytes.rbegin(), bytes.rend(), is_beyond_ascii).base());
  return utf8_of(stretch, {"UTF-8"}) == stretch;
}

std::string from_utf16(std::string_view bytes, std::endian order, const Source& source) {
  if (bytes.size() % 2 != 0) source.fail("the UTF-16 text is cut short");
  return utf8_of(bytes, {order == std::endian::little ? "UTF-16LE" : "UTF-16BE", 2});
}

void refuse_other_formats(std::string_view bytes, const Source& source) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> known{{
      {"PK\3\4", "a zip archive; unpack it first"},
      {"\xD0\xCF\x11\xE0", "an Office document; save it as .csv"},
      {"\x1F\x8B", "compressed by gzip; unpack it first"},
      {"\xFD\x37zXZ", "compressed by xz; unpack it first"},
      {"II*\0"sv, "a TIFF image; save it as .png"},
      {"GIF8", "a GIF image; save it as .png"},
      {"\x89HDF", "an HDF5 file; save its array as .npy"},
      {"%PDF-", "a PDF document"},
      {"\xFF\xFE\0\0"sv, "UTF-32 text; save it as UTF-8"},
  }};
  for (const auto& [magic, what] : known) {
    if (bytes.starts_with(magic)) source.fail(fmt::format("is {}", what));
  }
  constexpr std::size_t tar_mark = 257;
  if (bytes.size() > tar_mark && bytes[tar_mark - 1] == 0 && bytes.substr(tar_mark).starts_with("ustar"))
    source.fail("is a tar archive; unpack it first");
}

/// With no mark, UTF-16 shows in the zero bytes of its first two characters.
bool is_utf16(std::string_view bytes, std::endian order) {
  const bool little = order == std::endian::little;
  if (bytes.starts_with(little ? "\xFF\xFE" : "\xFE\xFF")) return true;
  const std::size_t high = little ? 1 : 0;
  return bytes.size() >= 4 && bytes.size() % 2 == 0 && bytes[high] == 0 && bytes[2 + high] == 0;
}

}  // namespace

std::string to_utf8(std::string bytes, const Source& source) {
  refuse_other_formats(bytes, source);
  const std::endian order = is_utf16(bytes, std::endian::little) ? std::endian::little : std::endian::big;
  std::string text = is_utf16(bytes, order) ? from_utf16(bytes, order, source) : std::move(bytes);
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  while (text.starts_with(mark)) text.erase(0, mark.size());
  if (text.ends_with('\x1A')) text.pop_back();  // The end-of-file mark of DOS.

  if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
    source.fail(1 + std::count(text.data(), text.data() + zero, '\n'),
                "has a zero byte, so the file is not text, nor an image or an array of a known format");
  }
  if (is_utf8(text)) return text;
  return utf8_of(text, {"WINDOWS-1252"});
}

}  // namespace gpuduel::formats

// Written out here because iconv loads its tables from the host, which a relocatable bundle cannot count on.
#include "formats/text/encoding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <fmt/format.h>

namespace gpuduel::formats {
namespace {

using namespace std::string_view_literals;

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  int following = 1;
  for (const char32_t limit : {0x800, 0x10000}) following += static_cast<int>(code >= limit);
  text += static_cast<char>(0xFF80 >> following | code >> 6 * following);
  while (following-- > 0) text += static_cast<char>(0x80 | (code >> 6 * following & 0x3F));
}

bool is_utf8(std::string_view bytes) {
  int owed = 0;
  for (const unsigned char byte : bytes) {
    const int ones = std::countl_one(byte);
    if ((owed > 0) != (ones == 1) || ones > 4) return false;
    owed = ones == 1 ? owed - 1 : std::max(ones - 1, 0);
  }
  return owed == 0;
}

std::string from_windows_1252(std::string_view bytes) {
  // The codes of the bytes 80 to 9F. Every other byte is its own code.
  constexpr std::u16string_view specials = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  std::string text;
  text.reserve(bytes.size());
  for (const unsigned char byte : bytes) append_utf8(text, byte >> 5 == 4 ? specials[byte - 0x80] : byte);
  return text;
}

std::string from_utf16(std::string_view bytes, std::endian order, const Source& source) {
  if (bytes.size() % 2 != 0) source.fail("the UTF-16 text is cut short");
  const std::size_t high = order == std::endian::little ? 1 : 0;
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + high]) << 8 |
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  text.reserve(bytes.size() / 2);
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10 == 0x36 && at + 2 < bytes.size() && unit(at + 2) >> 10 == 0x37) {  // A surrogate pair.
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, code);
  }
  return text;
}

void refuse_other_formats(std::string_view bytes, const Source& source) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> known{{
      {"PK\3\4", "a zip archive, as .xlsx and .npz files are; save it as .csv or .npy"},
      {"\xD0\xCF\x11\xE0", "an Office document; save it as .csv"},
      {"\x1F\x8B", "compressed by gzip; unpack it first"},
      {"\xFF\xD8\xFF", "a JPEG image; save it as .png"},
      {"II*\0"sv, "a TIFF image; save it as .png"},
      {"GIF8", "a GIF image; save it as .png"},
      {"\x89HDF", "an HDF5 file; save its array as .npy"},
      {"%PDF-", "a PDF document"},
      {"\xFF\xFE\0\0"sv, "UTF-32 text; save it as UTF-8"},
  }};
  for (const auto& [magic, what] : known) {
    if (bytes.starts_with(magic)) source.fail(fmt::format("is {}", what));
  }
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
                "has a zero byte, so the file is not text, and it is not PNG, PGM or .npy either");
  }
  char all_bits = 0;
  for (const char byte : text) all_bits |= byte;
  if ((all_bits & 0x80) == 0 || is_utf8(text)) return text;
  return from_windows_1252(text);
}

}  // namespace gpuduel::formats

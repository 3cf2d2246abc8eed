#include "formats/text/unicode.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

namespace gpuduel::formats {
namespace {

struct ConverterCloser {
  void operator()(iconv_t converter) const { iconv_close(converter); }
};

template <class Letter>
std::basic_string<Letter> recoded(std::string_view bytes, Encoding from, const char* to,
                                  const Letter* replacement) {
  auto* const opened = iconv_open(to, from.name);
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw InputError(fmt::format("this system's iconv cannot read {}; save the text as UTF-8", from.name));
  const std::unique_ptr<void, ConverterCloser> converter(opened);

  std::basic_string<Letter> text;
  std::array<Letter, 1 << 15> chunk;
  char* unread = const_cast<char*>(bytes.data());  // iconv only reads it.
  for (std::size_t unread_size = bytes.size(); unread_size > 0;) {
    char* next = reinterpret_cast<char*>(chunk.data());
    std::size_t space = sizeof chunk;
    const bool has_stopped = iconv(opened, &unread, &unread_size, &next, &space) == SIZE_MAX;
    const bool is_undefined = has_stopped && errno != E2BIG;
    text.append(chunk.data(), chunk.size() - space / sizeof(Letter));
    if (!is_undefined) continue;
    if (!text.ends_with(replacement)) text += replacement;
    const std::size_t skipped = std::min(from.unit_bytes, unread_size);
    unread += skipped;
    unread_size -= skipped;
  }
  return text;
}

}  // namespace

std::string utf8_of(std::string_view bytes, Encoding encoding) {
  return recoded(bytes, encoding, "UTF-8", "\uFFFD");
}

std::wstring code_points(std::string_view utf8) { return recoded(utf8, {"UTF-8"}, "WCHAR_T", L"\uFFFD"); }

std::string utf8_of(std::wstring_view letters) {
  return utf8_of({reinterpret_cast<const char*>(letters.data()), letters.size() * sizeof(wchar_t)},
                 {"WCHAR_T", sizeof(wchar_t)});
}

}  // namespace gpuduel::formats

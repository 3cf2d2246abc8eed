// Netpbm's grey maps: P2 has its samples as text, P5 as one or two bytes each.
#include <fmt/format.h>

#include "formats/images/images.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel::formats {
namespace {

void skip_comment(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
}

void skip_spaces_and_comments(std::string_view& text) {
  while (!text.empty() && (is_space(text.front()) || text.front() == '#')) {
    if (text.front() == '#') {
      skip_comment(text);
    } else {
      text.remove_prefix(1);
    }
  }
}

std::string_view first_word(std::string_view text) {
  return text.substr(0, text.find_first_of(" \t\n\v\f\r#"));
}

Index take_number(std::string_view& text, std::string_view what, const Source& source) {
  skip_spaces_and_comments(text);
  if (text.empty()) source.fail("the PGM is cut short");
  const std::string_view word = first_word(text);
  const auto number = parse_count(word);
  if (!number) source.fail(fmt::format("{} is not valid as the PGM's {}", excerpt(word), what));
  text.remove_prefix(word.size());
  return *number;
}

Index take_bytes(std::string_view& bytes, Index count) {
  Index value = 0;
  for (const char byte : bytes.substr(0, count)) value = value << 8 | static_cast<unsigned char>(byte);
  bytes.remove_prefix(count);
  return value;
}

}  // namespace

bool is_netpbm(std::string_view bytes) {
  if (bytes.size() < 3 || bytes[0] != 'P' || bytes[1] < '1' || bytes[1] > '6') return false;
  const bool is_pgm = bytes[1] == '2' || bytes[1] == '5';
  bytes.remove_prefix(2);
  if (!is_space(bytes.front()) && bytes.front() != '#') return false;

  // A table may have a column named P2. An image goes on with its width and height, mostly on one line.
  skip_spaces_and_comments(bytes);
  const std::string_view width = first_word(bytes);
  if (width.empty() || !std::ranges::all_of(width, is_digit)) return false;
  return is_pgm || bytes.substr(width.size()).starts_with(' ');
}

AnyArray decode_pgm(std::string_view bytes, const Source& source) {
  const bool binary = bytes.starts_with("P5");
  if (!binary && !bytes.starts_with("P2")) source.fail("is a PBM or PPM image; save it as .png or .pgm");
  bytes.remove_prefix(2);
  const Index width = take_number(bytes, "width", source);
  const Index height = take_number(bytes, "height", source);
  const Index greatest = take_number(bytes, "greatest value", source);
  if (greatest < 1 || greatest > 65535) {
    source.fail(fmt::format("the PGM's greatest value is {}, not from 1 to 65535", greatest));
  }
  if (bytes.starts_with('#')) skip_comment(bytes);
  // After a header that ends in CRLF the samples start one byte late, and the last may look like a newline.
  const bool may_end_in_newline = !bytes.starts_with("\r\n");
  if (!bytes.empty()) bytes.remove_prefix(1);

  const Index count = source.claimed_count({height, width});
  const Index sample_bytes = binary && greatest > 255 ? 2 : 1;
  if (count * sample_bytes > std::ssize(bytes)) {
    source.fail(fmt::format("its header claims the size {}x{}, which {} bytes cannot hold", height, width,
                            bytes.size()));
  }
  std::vector<std::int32_t> grid(count);
  for (std::int32_t& cell : grid) {
    const Index sample = binary ? take_bytes(bytes, sample_bytes) : take_number(bytes, "sample", source);
    if (sample > greatest) {
      source.fail(fmt::format("the sample {} is above the PGM's greatest value, {}", sample, greatest));
    }
    cell = static_cast<std::int32_t>(sample);
  }
  if (!binary) skip_spaces_and_comments(bytes);
  if (may_end_in_newline && (bytes == "\n" || bytes == "\r\n")) bytes = {};
  if (!bytes.empty()) source.fail(fmt::format("more data follows the PGM's {}x{} samples", height, width));
  if (source.options().form == Form::channels) return as_fractions({height, width, 1}, grid, greatest);
  return {{height, width}, std::move(grid)};
}

}  // namespace gpuduel::formats

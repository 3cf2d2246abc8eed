#include "formats/text/long_rows.hpp"

#include <numeric>

#include "formats/text/cell.hpp"
#include "formats/text/short_decimal.hpp"

namespace gpuduel::formats {
namespace {

constexpr Index long_row = 10'000;

/// What follows the first number.
char first_delimiter(std::string_view text) {
  text = trimmed(text);
  std::size_t at = text.find_first_of(",;|\t \r\n");
  at = text.find_first_not_of(' ', at);
  const bool is_marked =
      at != std::string_view::npos && std::string_view(",;|\t").find(text[at]) != std::string_view::npos;
  return is_marked ? text[at] : spaces;
}

/// Moves past a field. False unless it is a number with no decimal comma.
bool pass_number(Cursor& cursor) {
  const char* const start = cursor.at;
  if (ShortDecimal().scan(cursor.at, cursor.end, '.') && cursor.at_field_end()) return true;
  cursor.at = start;
  const Cell cell(cursor.take_bare_field());
  return cell.is_number() && cell.decimal_mark != ',';
}

}  // namespace

std::optional<Layout> layout_of_long_rows(std::string_view text, const Source& source) {
  Cursor cursor(text, first_delimiter(text), 1);
  Index width = 0;
  cursor.skip_padding();
  do {
    if (!pass_number(cursor)) return {};
    ++width;
  } while (cursor.pass_delimiter() && !cursor.at_line_end());

  const std::string_view rest = trimmed(cursor.rest());
  const bool has_another_row = !rest.empty() && (is_digit(rest.front()) || rest.front() == '-');
  if (width < long_row || (!rest.empty() && !has_another_row)) return {};

  Layout layout{.body = text,
                .delimiter = cursor.delimiter,
                .width = width,
                .columns = {.count = width},
                .is_one_row = !has_another_row};
  layout.chosen = layout.columns.named_by_caller(source);
  if (layout.chosen.empty()) {
    layout.chosen.resize(width);
    std::iota(layout.chosen.begin(), layout.chosen.end(), 0);
  }
  return layout;
}

}  // namespace gpuduel::formats

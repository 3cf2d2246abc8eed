#include "formats/text/records.hpp"

#include <algorithm>

namespace gpuduel::formats {
namespace {

/// A spreadsheet's error values, such as #N/A and #DIV/0!, start with the same sign.
bool starts_comment(std::string_view rest) {
  if (!rest.starts_with('#')) return false;
  constexpr std::string_view errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return std::ranges::none_of(errors, [&](std::string_view error) { return rest.starts_with(error); });
}

}  // namespace

bool RecordReader::next(Record& record) {
  if (cursor_.rest().empty()) return false;
  const char* const start = cursor_.at;
  record.line = cursor_.line;
  record.fields.clear();
  record.unclosed_quote = false;
  cursor_.skip_padding();
  record.comment = starts_comment(cursor_.rest());
  if (record.comment) {
    while (!cursor_.at_line_end()) ++cursor_.at;
  } else if (cursor_.delimiter != spaces || !cursor_.at_line_end()) {
    do {
      if (cursor_.is_at('"') && read_quoted_field(record)) continue;
      const std::string_view field = cursor_.take_bare_field();
      record.fields.emplace_back(field.data(), field.size());
    } while (cursor_.pass_delimiter());
  }
  record.text = {start, cursor_.at};
  cursor_.pass_line_end();
  return true;
}

/// False, having read nothing, when the quotes do not enclose the whole field.
bool RecordReader::read_quoted_field(Record& record) {
  const char* const open = cursor_.at;
  const char* const end = cursor_.end;
  const char* close = std::find(open + 1, end, '"');
  while (end - close >= 2 && close[1] == '"') close = std::find(close + 2, end, '"');
  const std::string_view inside(open + 1, close);
  const Index breaks = std::ranges::count(inside, '\n');

  if (close != end) {
    cursor_.at = close + 1;
    if (cursor_.delimiter != spaces) cursor_.skip_padding();
    if (cursor_.at_field_end()) {
      record.fields.push_back(trimmed(inside));
      cursor_.line += breaks;
      return true;
    }
  }
  record.unclosed_quote |= close == end || breaks > 0;
  cursor_.at = open;
  return false;
}

}  // namespace gpuduel::formats

#pragma once

#include <string_view>

#include <gpuduel/array.hpp>

#include "formats/text/ascii.hpp"

namespace gpuduel::formats {

/// As a delimiter: any run of spaces and tabs.
inline constexpr char spaces = ' ';

/// A place in delimited text, whose lines end in LF, CRLF or CR.
struct Cursor {
  const char* at;
  const char* end;
  char delimiter;
  Index line;

  Cursor(std::string_view text, char between_fields, Index first_line)
      : at(text.data()), end(text.data() + text.size()), delimiter(between_fields), line(first_line) {}

  std::string_view rest() const { return {at, end}; }
  bool is_at(char c) const { return at != end && *at == c; }
  bool at_line_end() const { return at == end || *at == '\n' || *at == '\r'; }
  bool at_field_end() const { return at == end || ends_field(*at); }

  /// False, without moving, if the next character is another.
  bool pass(char c) {
    const bool is_next = is_at(c);
    if (is_next) ++at;
    return is_next;
  }

  void skip_padding() {
    while (at != end && (*at == ' ' || (*at == '\t' && delimiter != '\t'))) ++at;
  }

  /// Up to the end of the field, with no regard for quotes.
  std::string_view take_bare_field() {
    const char* const start = at;
    const char* stop = at;
    while (stop != end && !ends_field(*stop)) ++stop;
    at = stop;
    return trimmed({start, stop});
  }

  /// From the end of a field to the start of the next. False at the end of the line.
  bool pass_delimiter() {
    if (at_line_end()) return false;
    ++at;
    skip_padding();
    return delimiter != spaces || !at_line_end();
  }

  void pass_line_end() {
    if (is_at('\r')) {
      if (rest().starts_with("\r\r\n")) ++at;  // Python's csv module writes this on Windows.
      if (rest().starts_with("\r\n")) ++at;
    }
    if (at != end) ++at;
    ++line;
  }

 private:
  bool ends_field(char c) const {
    return c == delimiter || (c <= '\r' && (c == '\n' || c == '\r' || (c == '\t' && delimiter == spaces)));
  }
};

}  // namespace gpuduel::formats

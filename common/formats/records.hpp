#pragma once

#include <string_view>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel::formats {

/// As a delimiter: any run of spaces and tabs.
inline constexpr char spaces = ' ';

/// One row of delimited text. It spans several lines when a quoted field does.
struct Record {
  Index line = 0;
  std::string_view text;
  /// Without their quotes and the spaces around them. A comment has none.
  std::vector<std::string_view> fields;
  bool comment = false;
  bool unclosed_quote = false;

  /// The number of fields, up to the last that is not empty. Zero for a blank row or a comment.
  Index used_width() const {
    Index width = std::ssize(fields);
    while (width > 0 && fields[width - 1].empty()) --width;
    return width;
  }

  /// Empty past the last field.
  std::string_view field(Index column) const {
    return column < std::ssize(fields) ? fields[column] : std::string_view();
  }
};

/// Splits text as RFC 4180 does, with any delimiter and with lines that end in LF, CRLF or CR.
class RecordReader {
 public:
  RecordReader(std::string_view text, char delimiter, Index first_line = 1)
      : at_(text.data()), end_(text.data() + text.size()), delimiter_(delimiter), line_(first_line) {}

  /// False at the end of the text. Reuses the record's memory.
  bool next(Record& record);

  std::string_view unread() const { return {at_, end_}; }
  Index line() const { return line_; }

 private:
  bool at_line_end() const { return at_ == end_ || *at_ == '\n' || *at_ == '\r'; }
  bool ends_field(char c) const {
    return c == delimiter_ || (c <= '\r' && (c == '\n' || c == '\r' || (c == '\t' && delimiter_ == spaces)));
  }
  void skip_padding();
  void read_fields(Record& record);
  bool read_quoted_field(Record& record);

  const char* at_;
  const char* end_;
  char delimiter_;
  Index line_;
};

}  // namespace gpuduel::formats

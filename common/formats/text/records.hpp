#pragma once

#include <string_view>
#include <vector>

#include "formats/text/cursor.hpp"

namespace gpuduel::formats {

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

/// Splits text as RFC 4180 does, with any delimiter.
class RecordReader {
 public:
  RecordReader(std::string_view text, char delimiter, Index first_line = 1)
      : cursor_(text, delimiter, first_line) {}
  explicit RecordReader(const Cursor& cursor) : cursor_(cursor) {}

  /// False at the end of the text. Reuses the record's memory.
  bool next(Record& record);

  const Cursor& cursor() const { return cursor_; }

 private:
  bool read_quoted_field(Record& record);

  Cursor cursor_;
};

}  // namespace gpuduel::formats

#pragma once

#include <string_view>
#include <vector>

#include "formats/source.hpp"
#include "formats/text/columns.hpp"
#include "formats/text/records.hpp"

namespace gpuduel::formats {

/// Where the numbers of a text file are.
struct Layout {
  std::string_view body;  ///< What follows the titles and the header.
  Index first_line = 1;
  char delimiter = spaces;
  Index width = 0;  ///< Every row has at least this many fields, and none past `columns.count`.
  Columns columns;
  std::vector<Index> chosen;
  bool starts_with_text = false;  ///< Whether the first column holds labels.
  bool is_one_row = false;
};

/// Finds the delimiter, the header and the columns to read from the first rows of UTF-8 text.
Layout survey(std::string_view text, const Source& source);

/// Fails when a comment may be a row, as "#1,5" may under a column of labels.
void check_comment(const Record& comment, const Layout& layout, const Source& source);

}  // namespace gpuduel::formats

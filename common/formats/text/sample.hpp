#pragma once

#include <algorithm>
#include <vector>

#include "formats/text/cell.hpp"
#include "formats/text/records.hpp"

namespace gpuduel::formats {

enum class Content { empty, numbers, text };

/// The first rows of a text file that are not blank, and what each of its columns holds.
struct Sample {
  using Row = std::vector<Record>::const_iterator;

  char delimiter = spaces;
  std::vector<Record> rows;
  std::vector<Record> comments;
  std::vector<Content> contents;

  Index width() const { return std::ssize(contents); }
  bool fits(const Record& row) const {
    return std::ssize(row.fields) >= width() && row.used_width() <= width();
  }

  /// How many cells of a row, in the columns of numbers, are of this kind.
  Index count_of(Cell::Kind kind, const Record& row) const {
    Index count = 0;
    for (Index column = 0; column < width(); ++column) {
      count +=
          static_cast<Index>(contents[column] == Content::numbers && Cell(row.field(column)).kind == kind);
    }
    return count;
  }
};

/// Also if it has symbols or separators, for which it will be refused.
inline bool holds_number(std::string_view field) {
  const Cell cell(field);
  return cell.is_number() || cell.has_digits();
}

inline bool has_number(const Record& row) { return std::ranges::any_of(row.fields, holds_number); }

inline Record uncommented(const Record& comment, char delimiter) {
  Record row;
  RecordReader(trimmed(comment.text).substr(1), delimiter).next(row);
  return row;
}

}  // namespace gpuduel::formats

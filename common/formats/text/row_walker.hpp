#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/text/cell.hpp"
#include "formats/text/layout.hpp"

namespace gpuduel::formats {

/// Whether a row with this label seems to sum up the others.
bool is_total(std::string_view label);

/// Walks a table's rows and checks all that does not depend on the type of their numbers.
class RowWalker {
 public:
  RowWalker(const Layout& layout, const Source& source)
      : layout_(layout), source_(source), reader_(layout.body, layout.delimiter, layout.first_line) {}

  /// Moves to the next row whose chosen cells are all numbers. False at the end.
  bool next();

  Index line() const { return row_.line; }
  Index skipped_count() const { return skipped_count_; }
  const Cell& cell(std::size_t place) const { return cells_[place]; }
  std::string_view field(std::size_t place) const { return row_.field(layout_.chosen[place]); }
  std::string describe(std::size_t place) const;

  /// Whether the caller wants rows with such a cell dropped. NumPy and pandas write a missing value as nan.
  bool skips(const Cell& cell) const {
    return source_.options().skip_missing && (cell.kind == Cell::Kind::missing || cell.is_nan());
  }

  // For a caller that takes simple rows out of the walker's way, and tells it of their decimal marks.
  const Cursor& cursor() const { return reader_.cursor(); }
  void skip_to(const Cursor& row);
  void see_mark(const Cell& cell, std::string_view field, Index line, bool is_quoted = false);

  /// The decimal mark that the rows so far leave no doubt about, or zero.
  char settled_mark() const;

  /// Reports what only the whole file shows.
  void finish() const;

 private:
  /// The first place where something was seen.
  struct Sighting {
    Index line = 0;
    std::string_view field;

    explicit operator bool() const { return line != 0; }
    void see(Index at, std::string_view text = {}) {
      if (line == 0) *this = {.line = at, .field = text};
    }
  };

  /// 1,234 and 1.234 each have two meanings, until the mark is seen where it cannot separate thousands.
  struct Mark {
    Sighting first;
    bool certain = false;
  };

  void check_fields(Index used);
  void see_blanks(Index count);
  bool scan_cells();
  void see_label();
  void judge_marks() const;
  [[noreturn]] void refuse(std::size_t place) const;

  const Layout& layout_;
  const Source& source_;
  RecordReader reader_;
  Record row_;
  std::vector<Cell> cells_;
  Mark point_;
  Mark comma_;
  bool quoted_ = false;
  Index blank_ = 0;
  Sighting gap_;
  Sighting total_;  ///< Only while it is the latest row that was kept.
  Sighting first_total_;
  Sighting skipped_;
  Index skipped_count_ = 0;
};

}  // namespace gpuduel::formats

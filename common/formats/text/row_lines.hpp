#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <gpuduel/array.hpp>

namespace gpuduel::formats {

/// The line, from 1, of each row of a text file. Rows on successive lines take no memory.
class RowLines {
 public:
  /// For a list that stands on one line.
  static RowLines all_on(Index line, Index row_count) {
    RowLines lines;
    lines.add(line, row_count);
    lines.lines_per_row_ = 0;
    return lines;
  }

  /// Adds rows on the lines from `first_line` on.
  void add(Index first_line, Index count) {
    if (count == 0) return;
    if (stretches_.empty() || line_in(stretches_.back(), row_count_) != first_line)
      stretches_.push_back({.first_row = row_count_, .first_line = first_line});
    row_count_ += count;
  }

  Index row_count() const { return row_count_; }

  /// Whether other lines, such as blank ones, lie between the rows.
  bool has_gaps() const { return stretches_.size() > 1; }

  /// Nothing for a row that has no line, as in a binary file.
  std::optional<Index> line_of(Index row) const {
    if (row < 0 || row >= row_count_) return {};
    return line_in(std::ranges::upper_bound(stretches_, row, {}, &Stretch::first_row)[-1], row);
  }

 private:
  struct Stretch {
    Index first_row;
    Index first_line;
  };

  Index line_in(const Stretch& stretch, Index row) const {
    return stretch.first_line + (row - stretch.first_row) * lines_per_row_;
  }

  std::vector<Stretch> stretches_;
  Index row_count_ = 0;
  Index lines_per_row_ = 1;
};

}  // namespace gpuduel::formats

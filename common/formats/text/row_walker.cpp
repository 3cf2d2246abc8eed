#include "formats/text/row_walker.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "formats/column_choice_error.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel::formats {

bool is_total(std::string_view label) {
  if (label.ends_with(':')) label.remove_suffix(1);
  if (equal_in_any_case(label.substr(0, 6), "total ")) return true;
  static constexpr std::string_view words[] = {
      "total",  "totals",     "grand total", "subtotal", "sum",    "mean",   "average", "median", "summe",
      "gesamt", "mittelwert", "somme",       "moyenne",  "totale", "totaal", "suma",    "summa",  "all"};
  // Every label of a file comes here, and hardly any has both the first and the last letter of a word.
  static constexpr auto has_ends = [] {
    std::array<std::array<bool, 32>, 32> table{};
    for (const std::string_view word : words) table[word.front() & 31][word.back() & 31] = true;
    return table;
  }();
  if (label.empty() || !has_ends[label.front() & 31][label.back() & 31]) return false;
  return std::ranges::any_of(words, [&](std::string_view word) { return equal_in_any_case(label, word); });
}

bool RowWalker::next() {
  Index blank_count = 0;
  while (reader_.next(row_)) {
    if (row_.comment) {
      check_comment(row_, layout_, source_);
    } else if (const Index used = row_.used_width(); used == 0 && row_.text != "\"\"") {
      blank_ = row_.line;  // A lone "" is not blank: pandas writes a missing value so.
      ++blank_count;
    } else {
      check_fields(used);
      see_blanks(std::exchange(blank_count, 0));
      if (!scan_cells()) continue;
      see_label();
      return true;
    }
  }
  return false;
}

void RowWalker::skip_to(const Cursor& row) {
  if (row.line != cursor().line) total_ = {};
  reader_ = RecordReader(row);
}

std::string RowWalker::describe(std::size_t place) const {
  return fmt::format("{} in column {}", excerpt(field(place)), layout_.columns.label(layout_.chosen[place]));
}

char RowWalker::settled_mark() const {
  if (point_.certain || (point_.first && layout_.delimiter != ';')) return '.';
  return comma_.certain && layout_.delimiter != ',' ? ',' : '\0';
}

void RowWalker::finish() const {
  judge_marks();
  if (total_) {
    source_.fail(total_.line, fmt::format("the last row, {}, seems to sum up the others; remove or rename it",
                                          excerpt(total_.field)));
  }
  if (first_total_) {
    source_.note(first_total_.line, fmt::format("the row {} is read as data; remove it if it sums up others",
                                                excerpt(first_total_.field)));
  }
  if (gap_) source_.note(gap_.line, "blank rows among the data are skipped");
  if (skipped_) {
    source_.note(skipped_.line,
                 fmt::format("rows with a missing value are skipped, {} in all", skipped_count_));
  }
}

void RowWalker::check_fields(Index used) {
  if (row_.unclosed_quote) source_.fail(line(), "a quote is not closed");
  if (std::ssize(row_.fields) < layout_.width || used > layout_.columns.count) {
    source_.fail(line(), fmt::format("{} has {} field{}, but other rows have {}", excerpt(row_.text),
                                     row_.fields.size(), row_.fields.size() == 1 ? "" : "s", layout_.width));
  }
}

/// A spreadsheet saves an empty cell of its only column as a blank line, which must count in pairing rows.
void RowWalker::see_blanks(Index count) {
  if (count == 0) return;
  if (layout_.width == 1 && source_.options().skip_missing) {
    skipped_.see(blank_);
    skipped_count_ += count;
  } else {
    gap_.see(blank_);
  }
}

void RowWalker::see_label() {
  total_ = {};
  const auto label = std::ranges::find_if_not(row_.fields, &std::string_view::empty);
  if (label == row_.fields.end() || !is_total(*label)) return;
  total_.see(line(), *label);
  first_total_.see(line(), *label);
}

/// False when the row is to be skipped.
bool RowWalker::scan_cells() {
  cells_.clear();
  bool complete = true;
  for (std::size_t place = 0; place < layout_.chosen.size(); ++place) {
    const Cell& cell = cells_.emplace_back(field(place));
    if (skips(cell)) {
      complete = false;
    } else if (cell.is_number()) {
      see_mark(cell, field(place), line(), row_.text.starts_with('"'));
    } else {
      refuse(place);
    }
  }
  if (complete) return true;
  skipped_.see(line());
  ++skipped_count_;
  return false;
}

void RowWalker::see_mark(const Cell& cell, std::string_view field, Index line, bool is_quoted) {
  Mark& seen = cell.decimal_mark == '.' ? point_ : comma_;
  if (cell.decimal_mark == 0 || seen.certain) return;
  seen.first.see(line, field);
  seen.certain = !could_be_grouped(field);
  quoted_ = is_quoted;
}

void RowWalker::judge_marks() const {
  const Sighting& comma = comma_.first;
  const Sighting& point = point_.first;
  if (comma && point) {
    const auto [early, late] = std::ranges::minmax(comma, point, {}, &Sighting::line);
    source_.fail(late.line, fmt::format("{} and {} on line {} have different decimal marks; use one "
                                        "throughout, and no thousands separators",
                                        excerpt(late.field), excerpt(early.field), early.line));
  }
  // Semicolons are the delimiter of those who write decimal commas.
  const bool continental = layout_.delimiter == ';';
  if (point && !point_.certain && continental) {
    source_.note(point.line, fmt::format("the point in {} is read as a decimal mark", excerpt(point.field)));
  }
  if (!comma) return;
  if (layout_.width == 1 && layout_.columns.names.empty() && !quoted_) {
    source_.fail(comma.line, fmt::format("{} may be one number or two; add a header line that names each "
                                         "column, and fill every row",
                                         excerpt(comma.field)));
  }
  if (!comma_.certain && !continental) {
    source_.fail(comma.line, fmt::format("the comma in {} may mark decimals or thousands; use a decimal "
                                         "point, and no thousands separators",
                                         excerpt(comma.field)));
  }
  if (!comma_.certain || layout_.delimiter == spaces) {
    source_.note(comma.line, fmt::format("the comma in {} is read as a decimal mark", excerpt(comma.field)));
  }
}

void RowWalker::refuse(std::size_t place) const {
  if (cells_[place].kind == Cell::Kind::missing) {
    const bool may_be_header = line() == layout_.first_line && layout_.columns.names.empty();
    source_.fail(line(), fmt::format("column {} has no value; {}--skip-missing drops such rows",
                                     layout_.columns.label(layout_.chosen[place]),
                                     may_be_header ? "--header reads this line as names, and " : ""));
  }
  if (cells_[place].kind == Cell::Kind::decorated) {
    source_.fail(line(), describe(place) + " is not a plain number; remove symbols and thousands separators");
  }
  const std::string problem = describe(place) + " is not a number";
  if (layout_.width <= 1) source_.fail(line(), problem);
  throw ColumnChoiceError(source_, line(), problem + "; correct it, or choose others with --columns");
}

}  // namespace gpuduel::formats

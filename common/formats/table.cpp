#include "formats/table.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "formats/ascii.hpp"
#include "formats/cell.hpp"
#include "formats/conversion.hpp"

namespace gpuduel::formats {
namespace {

/// The first place where something was seen.
struct Sighting {
  Index line = 0;
  std::string_view field;

  explicit operator bool() const { return line != 0; }
  void see(Index at, std::string_view text = {}) {
    if (line == 0) *this = {.line = at, .field = text};
  }
};

/// Watches a file's decimal marks, since 1,234 and 1.234 each have two meanings.
class DecimalMarks {
 public:
  void see(const Cell& cell, const Record& row, std::string_view field) {
    if (cell.decimal_mark == 0) return;
    Mark& mark = cell.decimal_mark == '.' ? point_ : comma_;
    mark.first.see(row.line, field);
    mark.certain = mark.certain || !could_be_grouped(field);
    quoted_ = quoted_ || (field.data() != row.text.data() && *std::prev(field.data()) == '"');
  }

  void judge(const Layout& layout, const Source& source) const {
    const Sighting& comma = comma_.first;
    const Sighting& point = point_.first;
    if (comma && point) {
      const auto [early, late] = std::minmax(comma, point, [](auto a, auto b) { return a.line < b.line; });
      source.fail(late.line, fmt::format("{} and {} on line {} have different decimal marks; use one "
                                         "throughout, and no thousands separators",
                                         excerpt(late.field), excerpt(early.field), early.line));
    }
    // Semicolons are the delimiter of those who write decimal commas.
    const bool continental = layout.delimiter == ';';
    if (point && !point_.certain && continental) {
      source.note(point.line,
                  fmt::format("the point in {} is read as a decimal point", excerpt(point.field)));
    }
    if (!comma) return;
    if (layout.width == 1 && layout.columns.names.empty() && !quoted_) {
      source.fail(comma.line, fmt::format("{} may be one number or two; add a header line that names each "
                                          "column, and fill every row",
                                          excerpt(comma.field)));
    }
    if (!comma_.certain && !continental) {
      source.fail(comma.line, fmt::format("the comma in {} may mark decimals or thousands; use a decimal "
                                          "point, and no thousands separators",
                                          excerpt(comma.field)));
    }
    if (!comma_.certain || layout.delimiter == spaces) {
      source.note(comma.line, fmt::format("the comma in {} is read as a decimal mark", excerpt(comma.field)));
    }
  }

 private:
  struct Mark {
    Sighting first;
    bool certain = false;  ///< Seen where it cannot separate thousands.
  };
  Mark point_;
  Mark comma_;
  bool quoted_ = false;
};

/// Walks the rows of data and checks all that does not depend on the type of their numbers.
class RowWalker {
 public:
  RowWalker(const Layout& layout, const Source& source)
      : layout_(layout), source_(source), reader_(layout.body, layout.delimiter, layout.first_line) {}

  /// Moves to the next row whose chosen cells are all numbers. False at the end.
  bool next() {
    while (reader_.next(row_)) {
      if (row_.comment) {
        check_comment();
      } else if (const Index used = row_.used_width(); used == 0 && row_.text != "\"\"") {
        blank_ = row_.line;
      } else {
        check_fields(used);
        if (scan_cells()) return true;
      }
    }
    return false;
  }

  Index line() const { return row_.line; }
  const std::vector<Cell>& cells() const { return cells_; }
  std::string_view field(std::size_t place) const { return row_.field(layout_.chosen[place]); }

  std::string describe(std::size_t place) const {
    return fmt::format("{} in column {}", excerpt(field(place)),
                       layout_.columns.label(layout_.chosen[place]));
  }

  /// Reports what only the whole file shows.
  void finish() const {
    marks_.judge(layout_, source_);
    if (total_) {
      source_.fail(total_.line, fmt::format("the last row, {}, seems to sum up the others; remove it",
                                            excerpt(total_.field)));
    }
    if (gap_) source_.note(gap_.line, "blank rows between rows of data are skipped");
    if (skipped_) {
      source_.note(skipped_.line,
                   fmt::format("rows with a missing value are skipped, {} in all", skipped_count_));
    }
  }

 private:
  /// Under a column of labels, "#1,5" may be a row as well as a comment.
  void check_comment() const {
    if (!layout_.starts_with_text) return;
    Record uncommented;
    RecordReader(trimmed(row_.text).substr(1), layout_.delimiter).next(uncommented);
    if (uncommented.used_width() == layout_.width && Cell(uncommented.field(layout_.chosen[0])).is_number()) {
      source_.fail(line(), "may be a comment or a row; remove it, or put its first field in quotes");
    }
  }

  void check_fields(Index used) {
    if (row_.unclosed_quote) source_.fail(line(), "a quote is not closed");
    if (std::ssize(row_.fields) < layout_.width || used > layout_.columns.count) {
      source_.fail(line(),
                   fmt::format("{} has {} field{}, but other rows have {}", excerpt(row_.text),
                               row_.fields.size(), row_.fields.size() == 1 ? "" : "s", layout_.width));
    }
    if (blank_ != 0) gap_.see(blank_);
    total_ = {};
    if (layout_.starts_with_text && is_total(row_.fields.front())) total_.see(line(), row_.fields.front());
  }

  static bool is_total(std::string_view label) {
    if (label.ends_with(':')) label.remove_suffix(1);
    constexpr std::string_view words[] = {"total", "totals", "grand total", "sum"};
    return std::ranges::any_of(words, [&](std::string_view word) { return equal_in_any_case(label, word); });
  }

  /// False when the row is to be skipped.
  bool scan_cells() {
    cells_.clear();
    bool complete = true;
    for (std::size_t place = 0; place < layout_.chosen.size(); ++place) {
      const Cell& cell = cells_.emplace_back(field(place));
      if (cell.is_number()) {
        marks_.see(cell, row_, field(place));
      } else if (cell.kind == Cell::Kind::missing && source_.options().skip_missing) {
        complete = false;
      } else {
        refuse(place);
      }
    }
    if (complete) return true;
    skipped_.see(line());
    ++skipped_count_;
    return false;
  }

  [[noreturn]] void refuse(std::size_t place) const {
    if (cells_[place].kind == Cell::Kind::missing) {
      source_.fail(line(), fmt::format("column {} has no value; --skip-missing drops such rows",
                                       layout_.columns.label(layout_.chosen[place])));
    }
    if (cells_[place].kind == Cell::Kind::decorated) {
      source_.fail(line(),
                   describe(place) + " is not a plain number; remove symbols and thousands separators");
    }
    source_.fail(line(), describe(place) + " is not a number" +
                             (layout_.width > 1 ? "; correct it, or choose others with --columns" : ""));
  }

  const Layout& layout_;
  const Source& source_;
  RecordReader reader_;
  Record row_;
  std::vector<Cell> cells_;
  DecimalMarks marks_;
  Index blank_ = 0;
  Sighting gap_;
  Sighting total_;
  Sighting skipped_;
  Index skipped_count_ = 0;
};

/// Enough for every row, and never more than the text could fill.
Index most_rows(const Layout& layout) {
  const Index lines = 1 + std::ranges::count(layout.body, '\n');
  return std::min(lines, 1 + std::ssize(layout.body) / std::max<Index>(layout.width, 1));
}

/// When a number does not fit T: nothing if T is only being tried, else an error.
template <Element T>
std::optional<LoadedArray> read_rows(const Layout& layout, const Source& source, bool trying = false) {
  std::vector<T> values;
  std::vector<Index> lines;
  lines.reserve(most_rows(layout));
  values.reserve(lines.capacity() * layout.chosen.size());
  Index rounded_line = 0;
  std::string rounded;
  RowWalker rows(layout, source);
  while (rows.next()) {
    lines.push_back(rows.line());
    for (std::size_t place = 0; place < layout.chosen.size(); ++place) {
      const Cell& cell = rows.cells()[place];
      if (!parse_number(cell, values.emplace_back())) {
        if (trying) return std::nullopt;
        source.fail(rows.line(), misfit_problem(rows.describe(place), element_type_of<T>));
      }
      if constexpr (std::floating_point<T>) {
        if (rounded_line != 0 || !loses_digits(cell, values.back())) continue;
        rounded_line = rows.line();
        rounded = rounding_remark(excerpt(rows.field(place)), values.back());
      }
    }
  }
  rows.finish();
  if (rounded_line != 0) source.note(rounded_line, rounded);
  const Shape shape{std::ssize(lines), std::ssize(layout.chosen)};
  return LoadedArray{.array = AnyArray(shape, std::move(values)), .lines = std::move(lines)};
}

LoadedArray read_in_wanted_type(const Layout& layout, const Source& source) {
  if (const auto type = source.options().type) {
    return *with_element_type(*type, [&]<class T>(T) { return read_rows<T>(layout, source); });
  }
  if (auto whole = read_rows<std::int32_t>(layout, source, true)) return std::move(*whole);
  return *read_rows<float>(layout, source);
}

/// Whether the file is one line of numbers, with no header.
bool is_one_bare_row(const Layout& layout) {
  if (!layout.columns.names.empty() || std::ssize(layout.chosen) != layout.width) return false;
  RecordReader reader(layout.body, layout.delimiter);
  int rows = 0;
  for (Record row; rows < 2 && reader.next(row);) rows += static_cast<int>(row.used_width() > 0);
  return rows == 1;
}

}  // namespace

LoadedArray read_table(const Layout& layout, const Source& source) {
  const Form form = source.options().form;
  const bool may_be_list = form == Form::natural || form == Form::list;
  const bool row_is_list = may_be_list && is_one_bare_row(layout);
  if (!row_is_list) layout.columns.require_one_for_list(layout.chosen, source);

  LoadedArray table = read_in_wanted_type(layout, source);
  if (row_is_list) table.lines.assign(table.array.size(), layout.first_line);
  if (row_is_list || (may_be_list && layout.chosen.size() == 1)) {
    table.array = table.array.reshaped({table.array.size()});
  }
  return table;
}

}  // namespace gpuduel::formats

#include "formats/text/table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/arrays/conversion.hpp"
#include "formats/text/row_walker.hpp"
#include "formats/text/short_decimal.hpp"

namespace gpuduel::formats {
namespace {

/// Enough for every row, and never more than the text could fill.
Index most_rows(const Layout& layout) {
  if (layout.is_one_row) return 1;
  const Index lines = 1 + std::ranges::count(layout.body, '\n');
  return std::min(lines, 1 + std::ssize(layout.body) / std::max<Index>(layout.width, 1));
}

/// Most rows are simple: they give no cause for an error, and one pass over their characters reads them. Any
/// other row goes to the walker, which splits it, checks it and can say what is wrong.
template <Element T>
class TableReader {
 public:
  TableReader(const Layout& layout, const Source& source)
      : layout_(layout),
        source_(source),
        rows_(layout, source),
        is_chosen_(layout.columns.count),
        simple_row_(layout.width) {
    values_.reserve(most_rows(layout) * layout.chosen.size());
    for (const Index column : layout.chosen) is_chosen_[column] = 1;
  }

  /// When a number does not fit T: false if T is only being tried, else an error.
  bool read(bool trying = false) {
    while (true) {
      if (layout_.columns.count == layout_.width) take_simple_rows();
      if (trying && met_misfit_ && !source_.options().skip_missing) return false;
      const bool has_row = rows_.next();
      while (std::ssize(skipped_rows_) < rows_.skipped_count())
        skipped_rows_.push_back(lines_.row_count() + std::ssize(skipped_rows_));
      if (!has_row) return true;
      lines_.add(rows_.line(), 1);
      for (std::size_t place = 0; place < layout_.chosen.size(); ++place) {
        if (convert(rows_.cell(place), rows_.field(place), rows_.line(), values_.emplace_back())) continue;
        if (trying) return false;
        source_.fail(rows_.line(), misfit_problem(rows_.describe(place), element_type_of<T>));
      }
    }
  }

  bool has_lost_digits() const { return rounded_line_ != 0; }

  /// Gives the notes, and what was read.
  LoadedArray finish() {
    rows_.finish();
    if (has_lost_digits()) source_.note(rounded_line_, rounded_);
    const Shape shape{lines_.row_count(), std::ssize(layout_.chosen)};
    return {.array = AnyArray(shape, std::move(values_)),
            .shape_as_read = shape,
            .lines = std::move(lines_),
            .skipped_rows = std::move(skipped_rows_)};
  }

 private:
  bool convert(const Cell& cell, std::string_view field, Index line, T& value) {
    if (!parse_number(cell, value)) {
      met_misfit_ = true;
      return false;
    }
    if constexpr (std::floating_point<T>) {
      if (rounded_line_ == 0 && loses_digits(cell, value)) {
        rounded_line_ = line;
        rounded_ = rounding_remark(excerpt(field), value);
      }
    }
    return true;
  }

  void take_simple_rows() {
    Cursor cursor = rows_.cursor();
    const Index first_line = cursor.line;
    const char* row = cursor.at;
    mark_ = rows_.settled_mark();
    for (; row != cursor.end && scan_simple_row(cursor); row = cursor.at) {
      for (const Index column : layout_.chosen) values_.push_back(simple_row_[column]);
    }
    cursor.at = row;
    if (rounded_line_ == cursor.line) rounded_line_ = 0;  // The walker may yet skip that row.
    lines_.add(first_line, cursor.line - first_line);
    rows_.skip_to(cursor);
  }

  bool scan_simple_row(Cursor& cursor) {
    cursor.skip_padding();
    for (Index column = 0; column < layout_.width; ++column) {
      if (column > 0 && !cursor.pass_delimiter()) return false;
      if (!(is_chosen_[column] ? scan_number(cursor, simple_row_[column]) : pass_label(cursor))) return false;
    }
    cursor.pass_delimiter();  // One may end the line.
    if (!cursor.at_line_end()) return false;
    cursor.pass_line_end();
    return true;
  }

  bool scan_number(Cursor& cursor, T& value) {
    const char* const start = cursor.at;
    const bool is_quoted = cursor.pass('"');
    ShortDecimal number;
    if (number.scan(cursor.at, cursor.end, mark_) && (!is_quoted || cursor.pass('"')) &&
        cursor.at_field_end() && number.convert(value)) {
      if (!std::same_as<T, float> || rounded_line_ != 0 || number.is_kept_by(value)) return true;
    }
    cursor.at = start;
    return take_unusual_number(cursor.take_bare_field(), cursor.line, value);
  }

  bool take_unusual_number(std::string_view field, Index line, T& value) {
    const Cell cell(field);
    if (!cell.is_number() || rows_.skips(cell)) return false;
    rows_.see_mark(cell, field, line);
    mark_ = rows_.settled_mark();
    return convert(cell, field, line, value);
  }

  /// Moves past a field that is not wanted. False if it may change the meaning of its row.
  static bool pass_label(Cursor& cursor) {
    if (!cursor.pass('"')) {
      const std::string_view label = cursor.take_bare_field();
      return !label.starts_with('#') && !is_total(label);
    }
    const char* const first = cursor.at;
    while (!cursor.at_line_end() && !cursor.is_at('"')) ++cursor.at;
    const std::string_view label(first, cursor.at);
    return cursor.pass('"') && cursor.at_field_end() && !is_total(trimmed(label));
  }

  const Layout& layout_;
  const Source& source_;
  RowWalker rows_;
  std::vector<std::uint8_t> is_chosen_;
  std::vector<T> simple_row_;
  std::vector<T> values_;
  RowLines lines_;
  std::vector<Index> skipped_rows_;
  char mark_ = 0;
  bool met_misfit_ = false;
  Index rounded_line_ = 0;
  std::string rounded_;
};

LoadedArray read_in_wanted_type(const Layout& layout, const Source& source) {
  if (const auto type = source.options().type) {
    return with_element_type(*type, [&]<class T>(T) {
      TableReader<T> reader(layout, source);
      reader.read();
      return reader.finish();
    });
  }
  if (TableReader<std::int32_t> whole(layout, source); whole.read(true)) return whole.finish();
  TableReader<float> floats(layout, source);
  floats.read();
  if (floats.has_lost_digits()) {
    if (TableReader<std::uint32_t> large(layout, source); large.read(true)) return large.finish();
  }
  return floats.finish();
}

void describe_columns(const Layout& layout, LoadedArray& table) {
  const Columns& columns = layout.columns;
  table.column_labels = columns.labels(layout.chosen);
  if (columns.names.empty()) {
    table.column_labels.insert(0, layout.chosen.size() == 1 ? "column " : "columns ");
    table.header_remark = "no header";
    return;
  }
  for (const Index column : layout.chosen) table.column_names.push_back(columns.names[column]);
  if (columns.header_line != 0) table.header_remark = fmt::format("header on line {}", columns.header_line);
}

}  // namespace

LoadedArray read_table(const Layout& layout, const Source& source) {
  const Form form = source.options().form;
  const bool may_be_list = form == Form::natural || form == Form::list;
  const bool row_is_list = may_be_list && layout.is_one_row && layout.columns.names.empty() &&
                           std::ssize(layout.chosen) == layout.width;
  if (!row_is_list) layout.columns.require_one_for_list(layout.chosen, source);

  LoadedArray table = read_in_wanted_type(layout, source);
  describe_columns(layout, table);
  if (row_is_list) table.lines = RowLines::all_on(layout.first_line, table.array.size());
  if (row_is_list || (may_be_list && layout.chosen.size() == 1)) {
    table.array = table.array.reshaped({table.array.size()});
  }
  return table;
}

}  // namespace gpuduel::formats

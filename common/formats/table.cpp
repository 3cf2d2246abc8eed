#include "formats/table.hpp"

#include <algorithm>
#include <optional>

#include "formats/conversion.hpp"
#include "formats/row_walker.hpp"
#include "formats/short_decimal.hpp"

namespace gpuduel::formats {
namespace {

/// Enough for every row, and never more than the text could fill.
Index most_rows(const Layout& layout) {
  const Index lines = 1 + std::ranges::count(layout.body, '\n');
  return std::min(lines, 1 + std::ssize(layout.body) / std::max<Index>(layout.width, 1));
}

template <Element T>
class TableReader {
 public:
  TableReader(const Layout& layout, const Source& source)
      : layout_(layout), source_(source), rows_(layout, source), simple_row_(layout.width) {
    lines_.reserve(most_rows(layout));
    values_.reserve(lines_.capacity() * layout.chosen.size());
  }

  /// When a number does not fit T: nothing if T is only being tried, else an error.
  std::optional<LoadedArray> read(bool trying = false) {
    const bool may_be_simple = !layout_.starts_with_text && layout_.columns.count == layout_.width;
    while (rows_.next()) {
      lines_.push_back(rows_.line());
      for (std::size_t place = 0; place < layout_.chosen.size(); ++place) {
        if (take_cell(place)) continue;
        if (trying) return std::nullopt;
        source_.fail(rows_.line(), misfit_problem(rows_.describe(place), element_type_of<T>));
      }
      if (may_be_simple) take_simple_rows();
    }
    rows_.finish();
    if (rounded_line_ != 0) source_.note(rounded_line_, rounded_);
    const Shape shape{std::ssize(lines_), std::ssize(layout_.chosen)};
    return LoadedArray{.array = AnyArray(shape, std::move(values_)), .lines = std::move(lines_)};
  }

 private:
  bool take_cell(std::size_t place) {
    if (!parse_number(rows_.cell(place), values_.emplace_back())) return false;
    if constexpr (std::floating_point<T>) {
      if (rounded_line_ == 0 && loses_digits(rows_.cell(place), values_.back())) {
        rounded_line_ = rows_.line();
        rounded_ = rounding_remark(excerpt(rows_.field(place)), values_.back());
      }
    }
    return true;
  }

  /// Most rows are short decimals that need no check and no note. One pass over them doubles the speed.
  void take_simple_rows() {
    const char mark = rows_.settled_mark();
    const char* at = rows_.reader().unread().data();
    const char* const end = at + rows_.reader().unread().size();
    Index line = rows_.reader().line();
    while (const char* const next = scan_simple_row(at, end, mark)) {
      for (const Index column : layout_.chosen) values_.push_back(simple_row_[column]);
      lines_.push_back(line++);
      at = next;
    }
    rows_.reader() = RecordReader({at, end}, layout_.delimiter, line);
  }

  /// The start of the next row, or null when this one is not simple.
  const char* scan_simple_row(const char* at, const char* end, char mark) {
    for (Index column = 0; column < layout_.width; ++column) {
      if (column > 0) {
        if (at == end || *at != layout_.delimiter) return nullptr;
        ++at;
      }
      while (at != end && *at == ' ') ++at;
      ShortDecimal number;
      T& value = simple_row_[column];
      if (!number.scan(at, end, mark) || !number.convert(value)) return nullptr;
      if (std::same_as<T, float> && rounded_line_ == 0 && !number.is_kept_by(value)) return nullptr;
    }
    if (at != end && *at == '\r') ++at;
    return at != end && *at == '\n' ? at + 1 : nullptr;
  }

  const Layout& layout_;
  const Source& source_;
  RowWalker rows_;
  std::vector<T> simple_row_;
  std::vector<T> values_;
  std::vector<Index> lines_;
  Index rounded_line_ = 0;
  std::string rounded_;
};

LoadedArray read_in_wanted_type(const Layout& layout, const Source& source) {
  if (const auto type = source.options().type) {
    return *with_element_type(*type, [&]<class T>(T) { return TableReader<T>(layout, source).read(); });
  }
  if (auto whole = TableReader<std::int32_t>(layout, source).read(true)) return std::move(*whole);
  return *TableReader<float>(layout, source).read();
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

#include "formats/text/layout.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "formats/column_choice_error.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/cell.hpp"
#include "formats/text/delimiter.hpp"
#include "formats/text/long_rows.hpp"
#include "formats/text/not_tables.hpp"
#include "formats/text/preamble.hpp"

namespace gpuduel::formats {
namespace {

/// pandas and R write the numbers of the rows first, under no name. Each time pandas reads such a file and
/// saves it again, it makes up a name for them and adds new ones in front.
Index count_of_row_name_columns(const std::vector<std::string>& names) {
  if (names.empty()) return 0;
  const auto is_made_up = [](const std::string& name) { return name.starts_with("Unnamed: 0"); };
  const auto last = names.end() - 1;
  const auto first = names.front().empty() && names.size() > 1 ? names.begin() + 1 : names.begin();
  return std::find_if_not(first, last, is_made_up) - names.begin();
}

/// Finds what the first rows of a file say about the rest.
class Survey {
 public:
  Survey(std::string_view text, const Source& source)
      : text_(text),
        source_(source),
        has_header_(source.options().header),
        sample_{.delimiter = guess_delimiter(text)},
        unread_(text, sample_.delimiter) {
    take_sample();
  }

  Layout layout() {
    if (sample_.rows.size() == 1 && has_header_ != true) refuse_code(sample_.rows.front(), source_);
    if (std::ranges::none_of(sample_.rows, has_number)) return without_numbers();
    classify_columns(usual_width());
    const auto first = first_data_row();
    if (first == sample_.rows.end()) return without_rows(sample_.rows.back());
    Layout layout{.body = text_.substr(first->text.data() - text_.data()),
                  .first_line = first->line,
                  .delimiter = sample_.delimiter,
                  .width = sample_.width(),
                  .columns = read_preamble(sample_, first, source_),
                  .starts_with_text = sample_.contents.front() == Content::text,
                  .is_one_row = first + 1 == sample_.rows.end()};
    if (layout.width == 1 && first != sample_.rows.begin()) start_below(first[-1], layout);
    layout.columns.count = std::max(sample_.width(), std::ssize(layout.columns.names));
    layout.chosen = layout.columns.named_by_caller(source_);
    if (layout.chosen.empty()) {
      if (layout.is_one_row && layout.columns.names.empty()) refuse_text_with_digits(*first);
      layout.chosen = numeric_columns(layout.columns);
    }
    for (const Record& comment : sample_.comments) {
      if (first == sample_.rows.begin() || comment.line > first[-1].line)
        check_comment(comment, layout, source_);
    }
    if (!has_header_ && layout.columns.names.empty() &&
        std::ranges::count(sample_.contents, Content::text) > 0) {
      source_.note(first->line, "is read as data, since it holds numbers; --header makes it the header");
    }
    return layout;
  }

 private:
  void take_sample() {
    // Long rows end the sample early, but never before it has passed a title and a header.
    constexpr std::size_t most_rows = 1000;
    constexpr std::size_t fewest_rows = 8;
    constexpr std::size_t most_bytes = 1 << 20;
    std::size_t bytes = 0;
    Record record;
    while (sample_.rows.size() < (bytes < most_bytes ? most_rows : fewest_rows) && unread_.next(record)) {
      if (record.comment) sample_.comments.push_back(record);
      if (record.used_width() == 0) continue;
      bytes += record.text.size();
      sample_.rows.push_back(std::move(record));
      record = {};
    }
  }

  Layout without_numbers() const {
    if (sample_.rows.empty()) source_.fail("has nothing but blank lines and comments");
    const std::size_t first = has_header_ == false ? 0 : 1;
    if (sample_.rows.size() > first) {
      source_.fail(sample_.rows[first].line,
                   fmt::format("{} holds no number, nor does any other of the first {} rows",
                               excerpt(sample_.rows[first].text), sample_.rows.size()));
    }
    return without_rows(sample_.rows.front());
  }

  Layout without_rows(const Record& header) const {
    Layout layout{
        .columns = {.count = header.used_width(), .names = names_in(header), .header_line = header.line}};
    layout.chosen = layout.columns.named_by_caller(source_);
    if (layout.chosen.empty()) {
      const Index count = source_.options().form == Form::list ? 1 : layout.columns.count;
      for (Index column = 0; column < count; ++column) layout.chosen.push_back(column);
    }
    source_.note(fmt::format("has the header {} but no rows", excerpt(header.text)));
    return layout;
  }

  /// In one column, a blank line under the header may be the first cell.
  void start_below(const Record& header, Layout& layout) const {
    RecordReader reader(text_.substr(header.text.data() - text_.data()), sample_.delimiter, header.line);
    Record passed;
    reader.next(passed);
    layout.body = reader.cursor().rest();
    layout.first_line = reader.cursor().line;
  }

  /// Rows vote, those of pure numbers most and those of pure text least. The earliest wins a tie.
  std::size_t usual_width() const {
    std::map<std::size_t, int> votes;
    for (const Record& row : sample_.rows) {
      votes[row.fields.size()] += 1 + static_cast<int>(has_number(row)) +
                                  static_cast<int>(std::ranges::all_of(row.fields, holds_number));
    }
    const auto support = [&](const Record& row) { return has_number(row) ? votes[row.fields.size()] : 0; };
    return std::ranges::max_element(sample_.rows, {}, support)->fields.size();
  }

  /// A few numbers among text are codes. Any more, and the text is a mistake that must be reported.
  void classify_columns(std::size_t count) {
    std::vector<int> numbers(count);
    std::vector<int> words(count);
    for (const Record& row : sample_.rows) {
      if (row.fields.size() != count || !has_number(row)) continue;
      for (std::size_t column = 0; column < count; ++column) {
        numbers[column] += static_cast<int>(holds_number(row.fields[column]));
        words[column] += static_cast<int>(Cell(row.fields[column]).kind == Cell::Kind::text);
      }
    }
    sample_.contents.assign(count, Content::empty);
    for (std::size_t column = 0; column < count; ++column) {
      if (words[column] > 0) sample_.contents[column] = Content::text;
      if (3 * numbers[column] > words[column]) sample_.contents[column] = Content::numbers;
    }
    classify_late_columns();
    // A delimiter at the end of each line makes no column, but a column of NA does.
    const auto is_unused = [&](const Record& row) {
      return !has_number(row) || row.field(sample_.width() - 1).empty();
    };
    while (sample_.contents.back() == Content::empty && std::ranges::all_of(sample_.rows, is_unused))
      sample_.contents.pop_back();
  }

  /// A column may have its first value far down the file.
  void classify_late_columns() {
    std::vector<Index> open;
    for (Index column = 0; column < sample_.width(); ++column) {
      if (sample_.contents[column] == Content::empty) open.push_back(column);
    }
    for (Record row; !open.empty() && unread_.next(row);) {
      if (row.used_width() <= open.front()) continue;
      std::erase_if(open, [&](Index column) {
        if (Cell(row.field(column)).kind == Cell::Kind::missing) return false;
        sample_.contents[column] = holds_number(row.field(column)) ? Content::numbers : Content::text;
        return true;
      });
    }
  }

  /// Also true of a damaged row, which must be reported and not skipped as a title.
  bool looks_like_data(const Record& row) const {
    if (row.field(0).starts_with('#') && row.field(0).size() > 1 && sample_.width() == 1)
      return true;  // #DIV/0!
    if (!sample_.fits(row) && Cell(row.field(0)).kind == Cell::Kind::text) {
      return sample_.contents.front() == Content::text && has_number(row) && sample_.delimiter != spaces;
    }
    if (!sample_.fits(row)) return has_number(row);
    return sample_.count_of(Cell::Kind::text, row) == 0 || sample_.count_of(Cell::Kind::number, row) > 0 ||
           sample_.count_of(Cell::Kind::decorated, row) > 0;
  }

  Sample::Row first_data_row() const {
    if (has_header_ == false) return sample_.rows.begin();
    const auto first = likely_first_data_row();
    return has_header_ == true && !has_names_above(sample_, first, source_) ? first + 1 : first;
  }

  Sample::Row likely_first_data_row() const {
    const auto has_values = [&](const Record& row) { return sample_.fits(row) && has_number(row); };
    auto first = std::ranges::find_if(sample_.rows, [&](const Record& row) {
      return has_values(row) && sample_.count_of(Cell::Kind::text, row) == 0;
    });
    if (first == sample_.rows.end()) first = std::ranges::find_if(sample_.rows, has_values);
    while (first != sample_.rows.begin() && looks_like_data(first[-1])) --first;
    if (first == sample_.rows.begin()) return has_header_of_numbers(sample_) ? first + 1 : first;
    return sample_.delimiter == spaces && sample_.contents.front() == Content::text ? after_header(first)
                                                                                    : first;
  }

  /// Between a header and `first`, a line such as "New York 5" is no title but a row with too many fields.
  Sample::Row after_header(Sample::Row first) const {
    auto row = first;
    while (row != sample_.rows.begin() && !sample_.fits(row[-1]) && has_number(row[-1])) --row;
    return row != sample_.rows.begin() && sample_.fits(row[-1]) ? row : first;
  }

  /// With no header and no other row, nothing tells a label from a value, as in "array([1, 2, 3])".
  void refuse_text_with_digits(const Record& row) const {
    for (const std::string_view field : row.fields) {
      if (!holds_number(field) && std::ranges::any_of(field, is_digit)) {
        throw ColumnChoiceError(
            source_, row.line,
            excerpt(field) + " is not a number; correct it, or choose others with --columns");
      }
    }
  }

  std::vector<Index> numeric_columns(const Columns& columns) const {
    std::vector<Index> chosen;
    std::vector<Index> left_out;
    const Index row_name_count = count_of_row_name_columns(columns.names);
    for (Index column = 0; column < columns.count; ++column) {
      const bool numeric = column < sample_.width() && sample_.contents[column] == Content::numbers;
      (numeric && column >= row_name_count ? chosen : left_out).push_back(column);
    }
    if (chosen.empty()) source_.fail("none of its columns holds numbers: " + columns.labels(left_out));
    if (!left_out.empty()) {
      source_.note("columns of text, of row names or of nothing are left out: " + columns.labels(left_out));
    }
    return chosen;
  }

  std::string_view text_;
  const Source& source_;
  /// Unset unless the caller said.
  std::optional<bool> has_header_;
  Sample sample_;
  RecordReader unread_;
};

}  // namespace

Layout survey(std::string_view text, const Source& source) {
  refuse_json(text, source);
  std::optional<Layout> layout;
  if (source.options().header != true) layout = layout_of_long_rows(text, source);
  return layout ? std::move(*layout) : Survey(text, source).layout();
}

void check_comment(const Record& comment, const Layout& layout, const Source& source) {
  if (!layout.starts_with_text) return;
  const Record row = uncommented(comment, layout.delimiter);
  if (row.used_width() == layout.width && Cell(row.field(layout.chosen.front())).is_number()) {
    source.fail(comment.line, "may be a comment or a row; remove it, or put its first field in quotes");
  }
}

}  // namespace gpuduel::formats

#include "formats/layout.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "formats/ascii.hpp"
#include "formats/cell.hpp"
#include "formats/delimiter.hpp"

namespace gpuduel::formats {
namespace {

enum class Content { empty, numbers, text };

bool holds_number(std::string_view field) {
  const Cell cell(field);
  return cell.is_number() || cell.has_digits();
}

bool has_number(const Record& row) { return std::ranges::any_of(row.fields, holds_number); }

Record uncommented(const Record& comment, char delimiter) {
  Record row;
  RecordReader(trimmed(comment.text).substr(1), delimiter).next(row);
  return row;
}

/// Whether a line is several numbers and nothing else, under whatever delimiters.
bool is_row_of_numbers(std::string_view line) {
  std::string spaced(line);
  std::ranges::replace_if(spaced, [](char c) { return c == ',' || c == ';' || c == '|'; }, ' ');
  Record row;
  RecordReader(spaced, spaces).next(row);
  return row.fields.size() > 1 && std::ranges::all_of(row.fields, holds_number);
}

std::string unescaped(std::string_view field) {
  std::string name;
  for (std::size_t i = 0; i < field.size(); ++i) {
    name += field[i];
    if (field.substr(i).starts_with("\"\"")) ++i;
  }
  return name;
}

/// The first rows of a file, and what they say about the rest.
class Survey {
 public:
  Survey(std::string_view text, const Source& source)
      : text_(text), source_(source), delimiter_(guess_delimiter(text)), unread_(text, delimiter_) {
    take_sample();
  }

  Layout layout() {
    if (std::ranges::none_of(rows_, has_number)) return without_rows();
    classify_columns(usual_width());
    const auto first = first_data_row();
    Layout layout{.body = text_.substr(first->text.data() - text_.data()),
                  .first_line = first->line,
                  .delimiter = delimiter_,
                  .width = width(),
                  .columns = {.names = read_preamble(first)},
                  .starts_with_text = contents_.front() == Content::text};
    layout.columns.count = std::max(width(), std::ssize(layout.columns.names));
    layout.chosen = layout.columns.named_by_caller(source_);
    if (layout.chosen.empty()) layout.chosen = numeric_columns(layout.columns);
    for (const Record& comment : comments_) {
      if (first == rows_.begin() || comment.line > first[-1].line) check_comment(comment, layout, source_);
    }
    if (layout.columns.names.empty() && std::ranges::count(contents_, Content::text) > 0) {
      source_.note(first->line, "is read as data, not as a header, since it holds numbers");
    }
    return layout;
  }

 private:
  using Row = std::vector<Record>::const_iterator;

  Index width() const { return std::ssize(contents_); }
  bool fits(const Record& row) const {
    return std::ssize(row.fields) >= width() && row.used_width() <= width();
  }

  void take_sample() {
    // Long rows end the sample early, but never before it has passed a title and a header.
    constexpr std::size_t most_rows = 1000;
    constexpr std::size_t fewest_rows = 8;
    constexpr std::size_t most_bytes = 1 << 20;
    std::size_t bytes = 0;
    Record record;
    while (rows_.size() < (bytes < most_bytes ? most_rows : fewest_rows) && unread_.next(record)) {
      if (record.comment) comments_.push_back(record);
      if (record.used_width() == 0) continue;
      bytes += record.text.size();
      rows_.push_back(std::move(record));
      record = {};
    }
  }

  Layout without_rows() const {
    if (rows_.empty()) source_.fail("has nothing but blank lines and comments");
    if (rows_.size() > 1) {
      source_.fail(rows_[1].line, fmt::format("{} holds no number, nor does any other of the first {} rows",
                                              excerpt(rows_[1].text), rows_.size()));
    }
    Layout layout{.columns = {.count = rows_[0].used_width(), .names = names_in(rows_[0])}};
    layout.chosen = layout.columns.named_by_caller(source_);
    if (layout.chosen.empty()) {
      const Index count = source_.options().form == Form::list ? 1 : layout.columns.count;
      for (Index column = 0; column < count; ++column) layout.chosen.push_back(column);
    }
    source_.note(fmt::format("has the header {} but no rows", excerpt(rows_[0].text)));
    return layout;
  }

  /// Rows vote, those of pure numbers most and those of pure text least. The earliest wins a tie.
  std::size_t usual_width() const {
    std::map<std::size_t, int> votes;
    for (const Record& row : rows_) {
      votes[row.fields.size()] += 1 + static_cast<int>(has_number(row)) +
                                  static_cast<int>(std::ranges::all_of(row.fields, holds_number));
    }
    const auto support = [&](const Record& row) { return has_number(row) ? votes[row.fields.size()] : 0; };
    return std::ranges::max_element(rows_, {}, support)->fields.size();
  }

  /// A few numbers among text are codes. Any more, and the text is a mistake that must be reported.
  void classify_columns(std::size_t count) {
    std::vector<int> numbers(count);
    std::vector<int> words(count);
    for (const Record& row : rows_) {
      if (row.fields.size() != count || !has_number(row)) continue;
      for (std::size_t column = 0; column < count; ++column) {
        numbers[column] += static_cast<int>(holds_number(row.fields[column]));
        words[column] += static_cast<int>(Cell(row.fields[column]).kind == Cell::Kind::text);
      }
    }
    contents_.assign(count, Content::empty);
    for (std::size_t column = 0; column < count; ++column) {
      if (words[column] > 0) contents_[column] = Content::text;
      if (3 * numbers[column] > words[column]) contents_[column] = Content::numbers;
    }
    classify_late_columns();
    // A delimiter at the end of each line makes no column, but a column of NA does.
    const auto is_unused = [&](const Record& row) {
      return !has_number(row) || row.field(width() - 1).empty();
    };
    while (contents_.back() == Content::empty && std::ranges::all_of(rows_, is_unused)) contents_.pop_back();
  }

  /// A column may have its first value far down the file.
  void classify_late_columns() {
    std::vector<Index> open;
    for (Index column = 0; column < width(); ++column) {
      if (contents_[column] == Content::empty) open.push_back(column);
    }
    for (Record row; !open.empty() && unread_.next(row);) {
      if (row.used_width() <= open.front()) continue;
      std::erase_if(open, [&](Index column) {
        if (Cell(row.field(column)).kind == Cell::Kind::missing) return false;
        contents_[column] = holds_number(row.field(column)) ? Content::numbers : Content::text;
        return true;
      });
    }
  }

  /// How many cells of a row, in the columns of numbers, are of this kind.
  Index count_of(Cell::Kind kind, const Record& row) const {
    Index count = 0;
    for (Index column = 0; column < width(); ++column) {
      count +=
          static_cast<Index>(contents_[column] == Content::numbers && Cell(row.field(column)).kind == kind);
    }
    return count;
  }

  /// Also true of a damaged row, which must be reported and not skipped as a title.
  bool looks_like_data(const Record& row) const {
    if (row.field(0).starts_with('#') && row.field(0).size() > 1 && width() == 1) return true;  // #DIV/0!
    if (!fits(row) && Cell(row.field(0)).kind == Cell::Kind::text) {
      return contents_.front() == Content::text && has_number(row) && delimiter_ != spaces;
    }
    if (!fits(row)) return has_number(row);
    return count_of(Cell::Kind::text, row) == 0 || count_of(Cell::Kind::number, row) > 0 ||
           count_of(Cell::Kind::decorated, row) > 0;
  }

  Row first_data_row() const {
    const auto has_values = [&](const Record& row) { return fits(row) && has_number(row); };
    auto first = std::ranges::find_if(
        rows_, [&](const Record& row) { return has_values(row) && count_of(Cell::Kind::text, row) == 0; });
    if (first == rows_.end()) first = std::ranges::find_if(rows_, has_values);
    while (first != rows_.begin() && looks_like_data(first[-1])) --first;
    return first;
  }

  static std::vector<std::string> names_in(const Record& header) {
    std::vector<std::string> names(header.used_width());
    for (Index column = 0; column < std::ssize(names); ++column)
      names[column] = unescaped(header.fields[column]);
    return names;
  }

  /// Empty when the line is a title.
  std::vector<std::string> header_names(const Record& line, const Record& first) const {
    std::vector<std::string> names = names_in(line);
    const Index count = std::ssize(names);
    if (count >= width() && count <= std::ssize(first.fields)) return names;
    if (width() == 1 && delimiter_ == spaces) return {std::string(trimmed(line.text))};
    // R gives its column of quoted row names no name.
    if (count == width() - 1 && std::ssize(line.fields) == count && first.text.starts_with('"') &&
        line.text.starts_with('"')) {
      names.insert(names.begin(), "");
      return names;
    }
    if (count == 1 || delimiter_ == spaces) return {};
    if (!fits(line)) {
      source_.fail(first.line, fmt::format("has {} fields, but the header on line {} has {}",
                                           first.fields.size(), line.line, count));
    }
    names.resize(width());
    return names;
  }

  /// NumPy and gnuplot put the header in a comment.
  std::vector<std::string> commented_names(const Record& first) const {
    const auto comment = std::ranges::find(comments_, first.line - 1, &Record::line);
    if (comment == comments_.end()) return {};
    const Record header = uncommented(*comment, delimiter_);
    if (header.used_width() != width() || has_number(header)) return {};
    return names_in(header);
  }

  /// Whether `upper` could name every column, with the line of text `lower` directly below it.
  bool is_header_above(const Record& upper, const Record& lower) const {
    if (upper.text.starts_with("sep=")) return false;  // A hint for Excel.
    return upper.line + 1 == lower.line && fits(upper) && fits(lower) && !has_number(upper) &&
           upper.used_width() == width() && count_of(Cell::Kind::missing, upper) <= (width() > 1 ? 1 : 0);
  }

  /// The names of the columns, if any. Says which other lines are passed over.
  std::vector<std::string> read_preamble(Row first) const {
    if (first == rows_.begin()) return commented_names(*first);
    const auto stray = std::ranges::find_if(rows_.begin(), first, is_row_of_numbers, &Record::text);
    if (stray != first) {
      source_.fail(stray->line, fmt::format("{} is a row of numbers, but unlike those from line {} on",
                                            excerpt(stray->text), first->line));
    }
    auto header = first - 1;
    const bool doubled = header != rows_.begin() && is_header_above(header[-1], *header);
    // In one column, a damaged first value looks like a header under a title.
    if (width() == 1 && header != rows_.begin() && (doubled || has_number(*header))) {
      source_.fail(header->line,
                   excerpt(header->text) +
                       " may be the header or a damaged value; correct it, or remove the lines above it");
    }
    if (doubled) {
      source_.note(header->line, excerpt(header->text) + " is skipped as a second line of the header");
      --header;
    }
    std::vector<std::string> names = header_names(*header, *first);
    const Index titles = (names.empty() ? first : header) - rows_.begin();
    constexpr Index long_title = 4;
    if (names.empty() && titles >= long_title && titles > rows_.end() - first) {
      source_.fail("is not a table: most of its lines are text");
    }
    if (titles > 0) {
      source_.note(rows_.front().line,
                   fmt::format("{} is skipped as a title{}", excerpt(rows_.front().text),
                               titles > 1 ? fmt::format(", down to line {}", rows_[titles - 1].line) : ""));
    }
    return names.empty() ? commented_names(*first) : names;
  }

  std::vector<Index> numeric_columns(const Columns& columns) const {
    std::vector<Index> chosen;
    std::vector<Index> left_out;
    for (Index column = 0; column < columns.count; ++column) {
      const bool numeric = column < width() && contents_[column] == Content::numbers;
      // pandas and R write the numbers of the rows first, under no name.
      const bool row_numbers = column == 0 && columns.names.size() > 1 && columns.names[0].empty();
      (numeric && !row_numbers ? chosen : left_out).push_back(column);
    }
    if (chosen.empty()) source_.fail("none of its columns holds numbers: " + columns.labels(left_out));
    if (!left_out.empty()) {
      source_.note("columns of text, of row names or of nothing are left out: " + columns.labels(left_out));
    }
    return chosen;
  }

  std::string_view text_;
  const Source& source_;
  char delimiter_;
  RecordReader unread_;
  std::vector<Record> rows_;
  std::vector<Record> comments_;
  std::vector<Content> contents_;
};

}  // namespace

Layout survey(std::string_view text, const Source& source) { return Survey(text, source).layout(); }

void check_comment(const Record& comment, const Layout& layout, const Source& source) {
  if (!layout.starts_with_text) return;
  const Record row = uncommented(comment, layout.delimiter);
  if (row.used_width() == layout.width && Cell(row.field(layout.chosen.front())).is_number()) {
    source.fail(comment.line, "may be a comment or a row; remove it, or put its first field in quotes");
  }
}

}  // namespace gpuduel::formats

#include "formats/text/preamble.hpp"

#include <optional>

#include <fmt/format.h>

namespace gpuduel::formats {
namespace {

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

/// Whether the fields from `column` on are `number`, `number` + 1 and so on.
bool counts_from(Index number, const Record& row, Index column) {
  for (; column < row.used_width(); ++column) {
    if (row.fields[column] != std::to_string(number++)) return false;
  }
  return true;
}

/// Whether the first column numbers two or more rows, from 0 or from 1.
bool numbers_its_rows(const Sample& sample, Sample::Row first) {
  Index number = first->field(0) == "0" ? 0 : 1;
  const auto is_next = [&](const Record& row) { return row.field(0) == std::to_string(number++); };
  return sample.rows.end() - first >= 2 && std::all_of(first, sample.rows.end(), is_next);
}

bool is_one_name_short(const Sample& sample, const Record& line) {
  return std::ssize(line.fields) == sample.width() - 1 && line.used_width() == sample.width() - 1;
}

/// R and pandas give their column of row names no name, so the header is one field short. So may a title be:
/// between spaces, only an indent tells " x y" from "Sensor log".
bool lacks_name_for_row_names(const Sample& sample, const Record& line, Sample::Row first,
                              const Source& source) {
  if (!is_one_name_short(sample, line)) return false;
  if (first->text.starts_with('"') && line.text.starts_with('"')) return true;
  const bool is_numbered = line.line + 1 == first->line && numbers_its_rows(sample, first);
  const bool is_told = source.options().header == true;
  if (line.fields.size() == 1) return is_numbered && is_told;
  return is_told || (is_numbered && (sample.delimiter != spaces || line.text.starts_with(' ')));
}

/// Empty when the line is a title.
std::vector<std::string> header_names(const Sample& sample, const Record& line, Sample::Row first,
                                      const Source& source) {
  std::vector<std::string> names = names_in(line);
  const Index count = std::ssize(names);
  if (count >= sample.width() && count <= std::ssize(first->fields)) return names;
  if (sample.width() == 1 && sample.delimiter == spaces) return {std::string(trimmed(line.text))};
  if (lacks_name_for_row_names(sample, line, first, source)) {
    names.insert(names.begin(), "");
    return names;
  }
  if (count == 1 || sample.delimiter == spaces) return {};
  if (!sample.fits(line)) {
    const std::string_view advice =
        count == sample.width() - 1 ? "; if the first column holds row names, give --header" : "";
    source.fail(first->line, fmt::format("has {} fields, but the header on line {} has {}{}",
                                         first->fields.size(), line.line, count, advice));
  }
  names.resize(sample.width());
  return names;
}

/// NumPy and gnuplot put the header in a comment.
Columns commented_header(const Sample& sample, const Record& first) {
  const auto comment = std::ranges::find(sample.comments, first.line - 1, &Record::line);
  if (comment == sample.comments.end()) return {};
  const Record header = uncommented(*comment, sample.delimiter);
  if (header.used_width() != sample.width() || has_number(header)) return {};
  return {.names = names_in(header), .header_line = comment->line};
}

/// Whether `upper` could name every column, with the line of text `lower` directly below it.
bool is_header_above(const Sample& sample, const Record& upper, const Record& lower) {
  if (upper.text.starts_with("sep=")) return false;  // A hint for Excel.
  return upper.line + 1 == lower.line && sample.fits(upper) && sample.fits(lower) && !has_number(upper) &&
         upper.used_width() == sample.width() &&
         sample.count_of(Cell::Kind::missing, upper) <= (sample.width() > 1 ? 1 : 0);
}

bool is_quoted(const Record& row, std::string_view field) {
  const std::size_t start = field.data() - row.text.data();
  return trimmed(row.text.substr(0, start)).ends_with('"') &&
         trimmed(row.text.substr(start + field.size())).starts_with('"');
}

bool has_bare_number(const Record& row) {
  return std::ranges::any_of(
      row.fields, [&](std::string_view field) { return holds_number(field) && !is_quoted(row, field); });
}

/// pandas calls columns that have no names 0, 1, 2... A row of data can count from zero too, so it is kept.
void note_possible_header(const Sample& sample, const Source& source) {
  if (sample.rows.size() < 2 || (sample.delimiter == spaces && sample.width() > 1)) return;
  const Record& top = sample.rows.front();
  if (counts_from(0, top, 0))
    source.note(top.line,
                excerpt(top.text) + " is read as data; if it is a header from pandas, give --header");
}

/// Fails where a line above the data may be data too.
void refuse_lost_rows(const Sample& sample, Sample::Row end, Sample::Row first, const Source& source) {
  const auto stray = std::ranges::find_if(sample.rows.begin(), end, is_row_of_numbers, &Record::text);
  if (stray == end) return;
  source.fail(stray->line, fmt::format("{} is a row of numbers, but unlike those from line {} on",
                                       excerpt(stray->text), first->line));
}

}  // namespace

bool has_header_of_numbers(const Sample& sample) {
  const Record& top = sample.rows.front();
  if (sample.rows.size() < 2 || !sample.fits(top) || !has_number(top)) return false;
  if (top.fields.front().empty()) {
    if (counts_from(0, top, 1)) return true;
    if (counts_from(1, top, 1) && numbers_its_rows(sample, sample.rows.begin() + 1)) return true;
  }
  // A decimal comma may be all that the quotes are for.
  const auto is_quoted_name = [&](std::string_view field) {
    return is_quoted(top, field) && field.find(',') == std::string_view::npos;
  };
  return std::ranges::all_of(top.fields, is_quoted_name) &&
         std::all_of(sample.rows.begin() + 1, sample.rows.end(), has_bare_number);
}

std::vector<std::string> names_in(const Record& header) {
  std::vector<std::string> names(header.used_width());
  for (Index column = 0; column < std::ssize(names); ++column)
    names[column] = unescaped(header.fields[column]);
  return names;
}

bool has_names_above(const Sample& sample, Sample::Row first, const Source& source) {
  return !commented_header(sample, *first).names.empty() ||
         (first != sample.rows.begin() && !header_names(sample, first[-1], first, source).empty());
}

Columns read_preamble(const Sample& sample, Sample::Row first, const Source& source) {
  const std::optional<bool> has_header = source.options().header;
  if (has_header == false) return {};
  if (first == sample.rows.begin()) {
    Columns columns = commented_header(sample, *first);
    if (columns.names.empty()) note_possible_header(sample, source);
    return columns;
  }
  auto header = first - 1;
  if (header == sample.rows.begin() && has_header_of_numbers(sample)) {
    if (!has_header) source.note(header->line, excerpt(header->text) + " is read as the header");
    return {.names = names_in(*header), .header_line = header->line};
  }
  refuse_lost_rows(sample, has_header ? header : first, first, source);
  const bool doubled = header != sample.rows.begin() && is_header_above(sample, header[-1], *header);
  // In one column, a damaged first value looks like a header under a title.
  if (sample.width() == 1 && header != sample.rows.begin() && (doubled || has_number(*header))) {
    source.fail(header->line,
                excerpt(header->text) +
                    " may be the header or a damaged value; correct it, or remove the lines above it");
  }
  if (doubled) {
    source.note(header->line, excerpt(header->text) + " is skipped as a second line of the header");
    --header;
  }
  std::vector<std::string> names = header_names(sample, *header, first, source);
  const Index titles = (names.empty() ? first : header) - sample.rows.begin();
  constexpr Index long_title = 4;
  if (names.empty() && titles >= long_title && titles > sample.rows.end() - first) {
    source.fail("is not a table: most of its lines are text");
  }
  if (titles > 0) {
    source.note(
        sample.rows.front().line,
        fmt::format("{} is skipped as a title{}", excerpt(sample.rows.front().text),
                    titles > 1 ? fmt::format(", down to line {}", sample.rows[titles - 1].line) : ""));
  }
  if (names.empty() && is_one_name_short(sample, *header) && numbers_its_rows(sample, first))
    source.note(header->line, "if this names the columns after the row numbers, give --header");
  if (names.empty()) return commented_header(sample, *first);
  return {.names = names,
          .lower_names = doubled ? names_in(header[1]) : std::vector<std::string>(),
          .header_line = header->line};
}

}  // namespace gpuduel::formats

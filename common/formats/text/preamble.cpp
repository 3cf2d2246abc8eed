#include "formats/text/preamble.hpp"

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

/// Empty when the line is a title.
std::vector<std::string> header_names(const Sample& sample, const Record& line, const Record& first,
                                      const Source& source) {
  std::vector<std::string> names = names_in(line);
  const Index count = std::ssize(names);
  if (count >= sample.width() && count <= std::ssize(first.fields)) return names;
  if (sample.width() == 1 && sample.delimiter == spaces) return {std::string(trimmed(line.text))};
  // R gives its column of quoted row names no name.
  if (count == sample.width() - 1 && std::ssize(line.fields) == count && first.text.starts_with('"') &&
      line.text.starts_with('"')) {
    names.insert(names.begin(), "");
    return names;
  }
  if (count == 1 || sample.delimiter == spaces) return {};
  if (!sample.fits(line)) {
    source.fail(first.line, fmt::format("has {} fields, but the header on line {} has {}",
                                        first.fields.size(), line.line, count));
  }
  names.resize(sample.width());
  return names;
}

/// NumPy and gnuplot put the header in a comment.
std::vector<std::string> commented_names(const Sample& sample, const Record& first) {
  const auto comment = std::ranges::find(sample.comments, first.line - 1, &Record::line);
  if (comment == sample.comments.end()) return {};
  const Record header = uncommented(*comment, sample.delimiter);
  if (header.used_width() != sample.width() || has_number(header)) return {};
  return names_in(header);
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

/// Whether the fields from `start` on are 0, 1, 2..., as pandas calls columns that have no names.
bool counts_from_zero(const Record& row, Index start) {
  for (Index column = start; column < row.used_width(); ++column) {
    if (row.fields[column] != std::to_string(column - start)) return false;
  }
  return true;
}

/// A row of data can count from zero too, so it is kept.
void note_possible_header(const Sample& sample, const Source& source) {
  if (sample.rows.size() < 2 || (sample.delimiter == spaces && sample.width() > 1)) return;
  const Record& top = sample.rows.front();
  if (!counts_from_zero(top, 0) || (sample.width() == 1 && Cell(sample.rows[1].field(0)).decimal_mark == 0))
    return;
  source.note(top.line, excerpt(top.text) + " is read as data; if it is a header from pandas, remove it");
}

}  // namespace

bool has_header_of_numbers(const Sample& sample) {
  const Record& top = sample.rows.front();
  if (sample.rows.size() < 2 || !sample.fits(top) || !has_number(top)) return false;
  if (top.fields.front().empty() && counts_from_zero(top, 1)) return true;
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

Columns read_preamble(const Sample& sample, Sample::Row first, const Source& source) {
  if (first == sample.rows.begin()) {
    Columns columns{.names = commented_names(sample, *first)};
    if (columns.names.empty()) note_possible_header(sample, source);
    return columns;
  }
  if (first - 1 == sample.rows.begin() && has_header_of_numbers(sample)) {
    source.note(first[-1].line, excerpt(first[-1].text) + " is read as the header");
    return {.names = names_in(first[-1])};
  }
  const auto stray = std::ranges::find_if(sample.rows.begin(), first, is_row_of_numbers, &Record::text);
  if (stray != first) {
    source.fail(stray->line, fmt::format("{} is a row of numbers, but unlike those from line {} on",
                                         excerpt(stray->text), first->line));
  }
  auto header = first - 1;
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
  std::vector<std::string> names = header_names(sample, *header, *first, source);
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
  if (names.empty()) return {.names = commented_names(sample, *first)};
  return {.names = names, .lower_names = doubled ? names_in(header[1]) : std::vector<std::string>()};
}

}  // namespace gpuduel::formats

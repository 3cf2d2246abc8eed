#include "formats/preamble.hpp"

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

}  // namespace

std::vector<std::string> names_in(const Record& header) {
  std::vector<std::string> names(header.used_width());
  for (Index column = 0; column < std::ssize(names); ++column)
    names[column] = unescaped(header.fields[column]);
  return names;
}

Columns read_preamble(const Sample& sample, Sample::Row first, const Source& source) {
  if (first == sample.rows.begin()) return {.names = commented_names(sample, *first)};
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

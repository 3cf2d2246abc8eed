#include "formats/text/delimiter.hpp"

#include <algorithm>
#include <span>

#include "formats/text/ascii.hpp"
#include "formats/text/cell.hpp"
#include "formats/text/records.hpp"

namespace gpuduel::formats {
namespace {

/// From the least likely to occur by chance, since the first wins a tie.
constexpr std::string_view candidates = "\t;|,";

std::vector<Record> first_rows(std::string_view text, char delimiter) {
  constexpr std::size_t most_bytes = 1 << 18;
  constexpr std::size_t most_rows = 1000;
  if (text.size() > most_bytes) {
    text = text.substr(0, std::min(most_bytes, text.find_last_of("\r\n", most_bytes)));
  }
  std::vector<Record> rows;
  RecordReader reader(text, delimiter);
  for (Record record; rows.size() < most_rows && reader.next(record);) {
    if (record.used_width() > 0) rows.push_back(record);
  }
  return rows;
}

/// How many characters of a row, decimal marks aside, belong to numbers.
Index number_length(const Record& row) {
  Index length = 0;
  for (const std::string_view field : row.fields) {
    const Cell cell(field);
    if (cell.has_digits()) length += std::ranges::count_if(field, is_digit);
    if (cell.kind == Cell::Kind::not_finite) length += std::ssize(field);
  }
  return length;
}

/// Under the right delimiter, an opening quote encloses its whole field and is gone.
bool is_split(const Record& row) {
  const auto has_stray_quote = [](std::string_view field) {
    return field.starts_with('"') && !field.starts_with("\"\"");
  };
  return row.fields.size() > 1 && std::ranges::none_of(row.fields, has_stray_quote);
}

/// Zero unless the delimiter sets numbers apart in the last row or in most: one in a title does not count.
Index score(std::string_view text, char delimiter) {
  const std::vector<Record> rows = first_rows(text, delimiter);
  Index total = 0;
  Index rows_split = 0;
  Index length = 0;
  for (const Record& row : rows) {
    length = is_split(row) ? number_length(row) : 0;
    total += length;
    rows_split += static_cast<Index>(length > 0);
  }
  const Index rows_with_digits =
      std::ranges::count_if(rows, [](const Record& row) { return std::ranges::any_of(row.text, is_digit); });
  return length > 0 || 2 * rows_split >= rows_with_digits ? total : 0;
}

Index commas_in(const Record& row) {
  Record split;
  RecordReader(row.text, ',').next(split);
  return std::ssize(split.fields) - 1;
}

/// Whether a row, split at spaces, holds a value and has commas only inside numbers.
bool has_commas_only_in_numbers(const Record& row) {
  bool has_value = false;
  for (const std::string_view field : row.fields) {
    const Cell cell(field);
    const bool is_value = cell.is_number() || cell.kind == Cell::Kind::missing || could_be_grouped(field);
    if (!is_value && field.find(',') != std::string_view::npos) return false;
    has_value |= is_value;
  }
  return has_value;
}

/// Nobody writes two integers as 1,05.
bool has_zero_after_comma(const Record& row) {
  const std::size_t at = row.text.find(",0");
  return at != std::string_view::npos && at + 2 < row.text.size() && is_digit(row.text[at + 2]);
}

/// "1,5" may be two numbers or one. The line above tells; with none, rows that agree are taken as columns.
bool commas_separate(std::string_view text) {
  const std::vector<Record> rows = first_rows(text, spaces);
  const auto above = std::ranges::find_if_not(rows.crbegin(), rows.crend(), has_commas_only_in_numbers);
  const std::span<const Record> data(above.base(), rows.end());
  if (data.empty()) return true;
  if (above != rows.rend()) {
    const Index commas = commas_in(*above);
    if (commas > 0) return true;
    // It may also be a damaged row in the middle of rows that commas do separate.
    return std::ranges::any_of(rows.begin(), above.base(), [](const Record& row) {
      return commas_in(row) > 0 && number_length(row) > 0 && row.fields.size() == 1;
    });
  }
  if (commas_in(data.front()) > 1 && data.front().fields.size() == 1) return true;
  return std::ranges::all_of(data, [&](const Record& row) {
    return row.fields.size() == 1 && commas_in(row) == commas_in(data.front()) && !has_zero_after_comma(row);
  });
}

/// Whether tabs are only padding, because spaces too stand between numbers.
bool tabs_mix_with_spaces(std::string_view text) {
  const auto holds_several_numbers = [](std::string_view field) {
    Record parts;
    RecordReader(field, spaces).next(parts);
    return parts.fields.size() > 1 && !could_be_grouped(field) &&
           std::ranges::all_of(parts.fields, [](std::string_view part) { return Cell(part).is_number(); });
  };
  return std::ranges::any_of(first_rows(text, '\t'), [&](const Record& row) {
    return std::ranges::any_of(row.fields, holds_several_numbers);
  });
}

/// Whether rows such as "1 234" stand under a header of one word.
bool spaces_group_thousands(std::string_view text) {
  const std::vector<Record> rows = first_rows(text, spaces);
  const auto above = std::ranges::find_if_not(rows.crbegin(), rows.crend(), [](const Record& row) {
    return could_be_grouped(trimmed(row.text)) || Cell(trimmed(row.text)).is_number();
  });
  return above != rows.rend() && above->fields.size() == 1 &&
         std::any_of(rows.rbegin(), above, [](const Record& row) { return row.fields.size() > 1; });
}

}  // namespace

char guess_delimiter(std::string_view text) {
  char best = spaces;
  Index best_score = 0;
  for (const char candidate : candidates) {
    const Index candidate_score = score(text, candidate);
    if (candidate_score <= best_score) continue;
    best = candidate;
    best_score = candidate_score;
  }
  if (best == ',' && !commas_separate(text)) best = spaces;
  if (best == '\t' && tabs_mix_with_spaces(text)) return spaces;
  if (best != spaces) return best;
  if (spaces_group_thousands(text)) return '\t';
  if (best_score > 0) return spaces;

  // No candidate sets a number apart. One that every row has still divides a header, or rows of text.
  for (const char candidate : candidates) {
    if (std::ranges::all_of(first_rows(text, candidate), is_split)) return candidate;
  }
  return spaces;
}

}  // namespace gpuduel::formats

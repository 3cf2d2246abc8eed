#include "formats/text/columns.hpp"

#include <clocale>
#include <cwctype>
#include <numeric>

#include <fmt/format.h>

#include "formats/column_choice_error.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/unicode.hpp"

namespace gpuduel::formats {
namespace {

constexpr Index most_labels_shown = 12;

/// The letters of UTF-8 text in lower case, by Unicode's rules and not by those of the user's locale.
std::wstring folded(std::string_view name) {
  std::wstring letters = code_points(name);
  static auto* const unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  for (wchar_t& letter : letters) {
    if (letter < 0x80) {
      letter = static_cast<unsigned char>(to_lower(static_cast<char>(letter)));
    } else if (unicode != nullptr) {
      letter =
          static_cast<wchar_t>(towlower_l(towupper_l(letter, unicode), unicode));  // Greek has two sigmas.
    }
  }
  return letters;
}

std::vector<Index> places_of(std::string_view wanted, const std::vector<std::string>& names) {
  const std::wstring folded_wanted = folded(wanted);
  std::vector<Index> exact;
  std::vector<Index> in_any_case;
  for (Index i = 0; i < std::ssize(names); ++i) {
    if (names[i] == wanted) exact.push_back(i);
    if (folded(names[i]) == folded_wanted) in_any_case.push_back(i);
  }
  return exact.empty() ? in_any_case : exact;
}

Index find_column(std::string_view wanted, const Columns& columns, const Source& source) {
  std::vector<Index> places = places_of(wanted, columns.names);
  if (places.empty()) places = places_of(wanted, columns.lower_names);
  if (places.size() == 1) return places.front();
  if (places.size() > 1) {
    source.fail(fmt::format("columns {} and {} are both named {}; give --columns a number", places[0] + 1,
                            places[1] + 1, excerpt(wanted)));
  }
  const Index number = parse_count(wanted).value_or(0);
  if (number >= 1 && number <= columns.count) return number - 1;
  if (columns.names.empty()) {
    source.fail(fmt::format("has no column {}; its columns have no names, only the numbers 1 to {}",
                            excerpt(wanted), columns.count));
  }
  source.fail(fmt::format("has no column {}; its columns are {}", excerpt(wanted), columns.all_labels()));
}

}  // namespace

std::string Columns::label(Index column) const {
  return names.empty() || names[column].empty() ? std::to_string(column + 1) : excerpt(names[column]);
}

std::string Columns::labels(const std::vector<Index>& columns) const {
  std::string text;
  for (Index i = 0; i < std::min<Index>(std::ssize(columns), most_labels_shown); ++i) {
    text += (i > 0 ? ", " : "") + label(columns[i]);
  }
  const Index hidden = std::ssize(columns) - most_labels_shown;
  return hidden > 0 ? fmt::format("{} and {} more", text, hidden) : text;
}

std::string Columns::all_labels() const {
  std::vector<Index> all(count);
  std::iota(all.begin(), all.end(), 0);
  return labels(all);
}

std::vector<Index> Columns::named_by_caller(const Source& source) const {
  std::vector<Index> chosen;
  for (const std::string& wanted : source.options().columns) {
    chosen.push_back(find_column(trimmed(wanted), *this, source));
  }
  return chosen;
}

void Columns::require_one_for_list(const std::vector<Index>& chosen, const Source& source) const {
  if (source.options().form != Form::list || chosen.size() <= 1) return;
  throw ColumnChoiceError(source, fmt::format("one column is needed, not {}; choose from {} with --columns",
                                              chosen.size(), labels(chosen)));
}

AnyArray columns_of(const AnyArray& array, const std::vector<Index>& chosen) {
  const Shape shape{array.rows(), std::ssize(chosen)};
  return with_element_type(array.type(), [&]<class T>(T) {
    const Array<T> typed(array);
    std::vector<T> values;
    values.reserve(element_count(shape));
    for (Index row = 0; row < array.rows(); ++row) {
      for (const Index column : chosen) values.push_back(typed(row, column));
    }
    return AnyArray(shape, std::move(values));
  });
}

AnyArray select_columns(const AnyArray& array, const Source& source) {
  if (source.options().columns.empty()) return array;
  if (array.rank() > 2) source.fail(fmt::format("has {} dimensions, so no columns to choose", array.rank()));
  const Columns columns{.count = array.columns()};
  const std::vector<Index> chosen = columns.named_by_caller(source);
  columns.require_one_for_list(chosen, source);
  const AnyArray table = columns_of(array, chosen);
  return chosen.size() == 1 && source.options().form == Form::natural ? table.reshaped({table.size()})
                                                                      : table;
}

}  // namespace gpuduel::formats

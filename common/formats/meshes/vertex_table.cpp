#include "formats/meshes/vertex_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "formats/arrays/conversion.hpp"
#include "formats/column_choice_error.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/cell.hpp"

namespace gpuduel::formats {

VertexTable::VertexTable(Columns columns, const Source& source)
    : columns_(std::move(columns)), source_(source), chosen_(columns_.named_by_caller(source)) {
  if (chosen_.empty()) {
    for (const std::string_view axis : {"x", "y", "z"}) {
      const auto found = std::ranges::find_if(
          columns_.names, [&](const std::string& name) { return equal_in_any_case(name, axis); });
      if (found != columns_.names.end()) {
        chosen_.push_back(found - columns_.names.begin());
      } else if (axis != "z") {
        throw ColumnChoiceError(source, fmt::format("its vertices have no {}; choose from {} with --columns",
                                                    axis, columns_.all_labels()));
      }
    }
  }
  columns_.require_one_for_list(chosen_, source);
}

void VertexTable::add(std::span<const double> numbers) {
  for (const Index column : chosen_) values_.push_back(numbers[column]);
  keep_last_row();
}

void VertexTable::add(std::span<const std::string_view> words, Index line) {
  for (const Index column : chosen_) values_.push_back(number_in(words[column], line));
  if (keep_last_row()) loaded_.lines.add(line, 1);
}

double VertexTable::number_in(std::string_view word, Index line) {
  const Cell cell(word);
  if (!cell.is_number()) source_.fail(line, excerpt(word) + " is not a number");
  double value = 0;
  if (!parse_number(cell, value)) source_.fail(line, misfit_problem(excerpt(word), ElementType::f64));
  if (cell.decimal_mark == 0 || cell.decimal_mark == decimal_mark_) return value;
  if (decimal_mark_ != 0) {
    source_.fail(line, excerpt(word) +
                           " has another decimal mark than the numbers before it; use one throughout, and no "
                           "thousands separators");
  }
  // Exporters that heed the user's locale write these.
  decimal_mark_ = cell.decimal_mark;
  if (decimal_mark_ == ',')
    source_.note(line, fmt::format("the comma in {} is read as a decimal mark", excerpt(word)));
  return value;
}

bool VertexTable::keep_last_row() {
  const auto row = values_.end() - std::ssize(chosen_);
  const bool is_skipped = source_.options().skip_missing &&
                          std::any_of(row, values_.end(), [](double value) { return std::isnan(value); });
  if (is_skipped) {
    values_.erase(row, values_.end());
    loaded_.skipped_rows.push_back(vertices_);
  }
  ++vertices_;
  return !is_skipped;
}

LoadedArray VertexTable::finish() {
  const Index skipped = std::ssize(loaded_.skipped_rows);
  if (skipped > 0) source_.note(fmt::format("vertices with a missing value are skipped, {} in all", skipped));
  const Form form = source_.options().form;
  const bool is_list = chosen_.size() == 1 && (form == Form::natural || form == Form::list);
  loaded_.shape_as_read = {vertices_ - skipped, std::ssize(chosen_)};
  loaded_.array = convert(
      AnyArray(is_list ? Shape{vertices_ - skipped} : loaded_.shape_as_read, std::move(values_)), source_);
  for (const Index column : chosen_) loaded_.column_names.push_back(columns_.names[column]);
  loaded_.column_labels = columns_.labels(chosen_);
  loaded_.header_remark = "the vertices of a mesh";
  return std::move(loaded_);
}

}  // namespace gpuduel::formats

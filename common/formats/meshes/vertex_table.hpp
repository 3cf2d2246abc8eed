#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/arrays/loaded_array.hpp"
#include "formats/text/columns.hpp"

namespace gpuduel::formats {

/// Collects a mesh's vertices, with the columns that the caller named, or else x, y and any z.
class VertexTable {
 public:
  VertexTable(Columns columns, const Source& source);

  const std::vector<Index>& chosen() const { return chosen_; }

  /// A number for each column.
  void add(std::span<const double> numbers);

  /// A word for each column, at least up to the last chosen one.
  void add(std::span<const std::string_view> words, Index line);

  LoadedArray finish();

 private:
  double number_in(std::string_view word, Index line);
  /// Takes the last row back if it is missing and such rows are skipped.
  bool keep_last_row();

  Columns columns_;
  const Source& source_;
  std::vector<Index> chosen_;
  std::vector<double> values_;
  Index vertices_ = 0;
  LoadedArray loaded_{.is_mesh = true};
  char decimal_mark_ = 0;
};

}  // namespace gpuduel::formats

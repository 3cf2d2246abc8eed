#pragma once

#include <string>
#include <vector>

#include "formats/source.hpp"

namespace gpuduel::formats {

/// The columns of a table. `names` is empty when it has no header.
struct Columns {
  Index count = 0;
  std::vector<std::string> names;
  /// The lower line of a header of two. It may hold units, or the real names under headings.
  std::vector<std::string> lower_names;
  /// Zero if no line holds the names.
  Index header_line = 0;

  /// For a message: the column's name, or else its number from 1.
  std::string label(Index column) const;
  std::string labels(const std::vector<Index>& columns) const;
  std::string all_labels() const;

  /// The places, from 0, of the columns that the caller named, in the caller's order.
  std::vector<Index> named_by_caller(const Source& source) const;

  /// Fails when the caller wants a list and `chosen` is more than one column.
  void require_one_for_list(const std::vector<Index>& chosen, const Source& source) const;
};

/// A table of these columns, counted from 0.
AnyArray columns_of(const AnyArray& array, const std::vector<Index>& chosen);

/// The columns that the caller named from a list or a grid; the whole array if none were named.
AnyArray select_columns(const AnyArray& array, const Source& source);

}  // namespace gpuduel::formats

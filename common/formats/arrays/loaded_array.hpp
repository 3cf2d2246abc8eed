#pragma once

#include <string>
#include <vector>

#include <gpuduel/files.hpp>

#include "formats/text/row_lines.hpp"

namespace gpuduel {

/// An array, and where in its file it came from.
struct LoadedArray {
  AnyArray array;
  /// The array's shape before it took the form that the caller asked for.
  Shape shape_as_read;
  /// The rows are the vertices of a mesh, so that the columns are known to be coordinates.
  bool is_mesh = false;

  // The rest is empty unless the file is text or a mesh.
  formats::RowLines lines;
  /// The rows that lacked a value, counted from 0 among all rows of data.
  std::vector<Index> skipped_rows;
  /// Of the columns that were read. Empty with no header.
  std::vector<std::string> column_names;
  /// For a message: `"x", "y"` or `columns 1, 2`.
  std::string column_labels;
  /// For a message: `header on line 1` or `no header`.
  std::string header_remark;
};

LoadedArray load_array(const std::string& path, const ReadOptions& options);

}  // namespace gpuduel

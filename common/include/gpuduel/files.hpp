#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <gpuduel/array.hpp>
#include <gpuduel/sparse_matrix.hpp>

namespace gpuduel {

/// What a caller wants a file's numbers to be.
enum class Form {
  natural,  ///< As stored: an image is a grid, a table of one column is a list.
  list,     ///< One dimension. An image or an array is flattened; a table must narrow to one column.
  grid,     ///< Two dimensions. A list in an array file becomes one row.
  table,    ///< Rows by columns. A list becomes one column, and columns of text are left out.
  /// Rows by columns by 1 to 4 channels. A picture keeps its colours and transparency, as f32 from 0 to 1.
  channels,
};

struct ReadOptions {
  Form form = Form::natural;
  /// Names in any case, or numbers from 1. Empty means every numeric column.
  std::vector<std::string> columns;
  /// Drops each row with an empty or `nan` cell in a chosen column, where that is otherwise an error.
  bool skip_missing = false;
  /// Unset: an .npy file's own type, i32 for an image or whole numbers that fit, else f32. Always 32 bits.
  std::optional<ElementType> type;
  /// Told once about each thing worth knowing, such as a conversion that lost digits.
  std::function<void(const std::string&)> on_note;
  /// Whether the first line of a text file names its columns. Unset: it does if it holds no numbers.
  std::optional<bool> header;
};

/// Reads PNG, JPEG, PGM, .npy, .npz, delimited text, Matrix Market or TSPLIB, also gzipped; "-" is standard
/// input. Throws InputError.
AnyArray read_array(const std::string& path, const ReadOptions& options = {});

template <Element T>
Array<T> read_array(const std::string& path, ReadOptions options = {}) {
  options.type = element_type_of<T>;
  return read_array(path, options).as<T>();
}

/// Reads Matrix Market, DIMACS or a table of edges, also gzipped. Of `options`, `form` and `type` do not
/// count. Throws InputError.
SparseMatrix read_sparse_matrix(const std::string& path, const ReadOptions& options = {});

/// Writes .npy, .csv or a colour-mapped .png, by the path's ending. The file appears whole or not at all.
void write_array(const std::string& path, const AnyArray& array);

}  // namespace gpuduel

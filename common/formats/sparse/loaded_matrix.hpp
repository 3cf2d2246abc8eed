#pragma once

#include <string>

#include <gpuduel/files.hpp>

#include "formats/source.hpp"

namespace gpuduel::formats {

struct LoadedMatrix {
  SparseMatrix matrix;
  /// For a message, such as "Matrix Market, real symmetric".
  std::string format;
};

/// Reads the bytes of a file in any of the sparse formats, which it tells apart by their content.
LoadedMatrix decode_matrix(std::string bytes, const Source& source);

LoadedMatrix load_matrix(const std::string& path, const ReadOptions& options);

}  // namespace gpuduel::formats

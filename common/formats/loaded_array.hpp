#pragma once

#include <string>
#include <vector>

#include <gpuduel/files.hpp>

namespace gpuduel {

/// An array together with where its rows came from, so that a later error can name the line.
struct LoadedArray {
  AnyArray array;
  /// The line, from 1, of each row. Empty for a file that has no lines.
  std::vector<Index> lines;
};

LoadedArray load_array(const std::string& path, const ReadOptions& options);

}  // namespace gpuduel

#pragma once

#include <string>

#include <gpuduel/files.hpp>

#include "formats/text/row_lines.hpp"

namespace gpuduel {

/// An array together with where its rows came from, so that a later error can name the line.
struct LoadedArray {
  AnyArray array;
  formats::RowLines lines;
  std::string
      column_labels;  ///< The names of the columns that were read, for a message. Empty with no header.
};

LoadedArray load_array(const std::string& path, const ReadOptions& options);

}  // namespace gpuduel

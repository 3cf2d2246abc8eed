// The lines such as `# 12 "kernel.cuh" 1` by which preprocessed text tells where it came from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuduel::simulator {

struct LineMarker {
  /// Of its `#` in the text.
  std::size_t offset = 0;
  /// The number of the line after it.
  long line = 0;
  std::string file;
  /// An `#include` has just opened this file.
  bool enters = false;
  /// A file that this one included has just ended.
  bool returns = false;
};

bool is_line_marker(std::string_view rest);

std::vector<LineMarker> line_markers(std::string_view text);

/// "FILE:LINE" of whatever follows `text`, which is in `file_name` until a marker says otherwise.
std::string place_after(std::string_view text, std::string_view file_name);

}  // namespace gpuduel::simulator

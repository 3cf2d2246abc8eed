#include "line_markers.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace gpuduel::simulator {

bool is_line_marker(std::string_view rest) {
  return rest.size() > 2 && rest.starts_with("# ") && rest[2] >= '0' && rest[2] <= '9';
}

std::vector<LineMarker> line_markers(std::string_view text) {
  std::vector<LineMarker> markers;
  for (std::size_t first = 0, end = 0; first < text.size(); first = end + 1) {
    end = std::min(text.find('\n', first), text.size());
    if (!is_line_marker(text.substr(first))) continue;
    LineMarker& marker = markers.emplace_back(LineMarker{.offset = first});
    int flag = 0;
    std::istringstream(std::string(text.substr(first + 1, end - first - 1))) >> marker.line >>
        std::quoted(marker.file) >> flag;
    marker.enters = flag == 1;
    marker.returns = flag == 2;
  }
  return markers;
}

std::string place_after(std::string_view text, std::string_view file_name) {
  const std::vector<LineMarker> markers = line_markers(text);
  if (markers.empty())
    return std::string(file_name) + ':' + std::to_string(1 + std::ranges::count(text, '\n'));
  const LineMarker& last = markers.back();
  return last.file + ':' + std::to_string(last.line + std::ranges::count(text.substr(last.offset), '\n') - 1);
}

}  // namespace gpuduel::simulator

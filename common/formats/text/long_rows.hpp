#pragma once

#include <optional>
#include <string_view>

#include "formats/text/layout.hpp"

namespace gpuduel::formats {

/// The layout of text that starts with a very long row of plain numbers, such as a whole list on one line.
/// That row tells all, and a survey would pass over it many times.
std::optional<Layout> layout_of_long_rows(std::string_view text, const Source& source);

}  // namespace gpuduel::formats

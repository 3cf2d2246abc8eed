// File names, column names and device strings come from anywhere, and must not steer what shows them.
#pragma once

#include <string>
#include <string_view>

namespace gpuduel {

/// Valid UTF-8 on one line. Control codes, and marks that reorder the text around them, become U+FFFD.
std::string printable(std::string_view text);

/// The same, but line feeds and tabs stay.
std::string printable_lines(std::string_view text);

}  // namespace gpuduel

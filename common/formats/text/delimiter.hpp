#pragma once

#include <string_view>

namespace gpuduel::formats {

/// The delimiter under which the start of the text reads best as numbers: a tab, ';', '|', ',' or `spaces`.
char guess_delimiter(std::string_view text);

}  // namespace gpuduel::formats

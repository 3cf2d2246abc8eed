#pragma once

#include <string>
#include <string_view>

namespace gpuduel::app {

/// What json_text makes of a string, for files that need not compile the JSON library.
std::string json_string(std::string_view text);

}  // namespace gpuduel::app

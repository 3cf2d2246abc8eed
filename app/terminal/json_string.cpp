#include "terminal/json_string.hpp"

#include "terminal/json_text.hpp"

namespace gpuduel::app {

std::string json_string(std::string_view text) { return json_text(text); }

}  // namespace gpuduel::app

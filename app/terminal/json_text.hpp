#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace gpuduel::app {

using Json = nlohmann::ordered_json;

/// A driver's strings need not be valid UTF-8, and that must not end the program. The text is ASCII, so the
/// console has nothing to replace in it, and a name reads back as it was.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace);
}

}  // namespace gpuduel::app

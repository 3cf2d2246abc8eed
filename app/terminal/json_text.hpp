#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace gpuduel::app {

using Json = nlohmann::ordered_json;

/// A driver's strings need not be valid UTF-8, and that must not end the program.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gpuduel::app

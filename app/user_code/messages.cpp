#include "user_code/messages.hpp"

#include <fstream>

#include <gpuduel/error.hpp>

namespace gpuduel::user_code {

void write_message(const std::string& path, const nlohmann::json& message) {
  std::ofstream file(path, std::ios::binary);
  nlohmann::json::to_cbor(message, file);
  if (!file.flush()) throw DeviceError("cannot write " + path + "; is the disk full?");
}

nlohmann::json read_cbor(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return nlohmann::json::from_cbor(file);
}

}  // namespace gpuduel::user_code

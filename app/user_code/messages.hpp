// Values that pass between gpuduel and a child process, as files of CBOR.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace gpuduel::user_code {

/// Throws DeviceError.
void write_message(const std::string& path, const nlohmann::json& message);

/// Throws nlohmann::json::exception if the file is absent or cut short.
nlohmann::json read_cbor(const std::string& path);

/// Nothing if the file is absent or damaged, as it is when the child has crashed.
template <class Message>
std::optional<Message> read_message(const std::string& path) {
  try {
    return read_cbor(path).get<Message>();
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

/// An array as one binary value, which is quick and keeps every bit.
template <class T>
nlohmann::json to_binary(const std::vector<T>& values) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  return nlohmann::json::binary(std::vector<std::uint8_t>(bytes, bytes + values.size() * sizeof(T)));
}

template <class T>
std::vector<T> from_binary(const nlohmann::json& binary) {
  const std::vector<std::uint8_t>& bytes = binary.get_binary();
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

}  // namespace gpuduel::user_code

#include "formats/text/base64.hpp"

#include <cstdint>

namespace gpuduel {
namespace {

constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text;
  std::uint32_t pending = 0;
  int pending_bits = 0;
  for (const char byte : bytes) {
    pending = pending << 8 | static_cast<unsigned char>(byte);
    for (pending_bits += 8; pending_bits >= 6; pending_bits -= 6)
      text += digits[pending >> (pending_bits - 6) & 63];
  }
  if (pending_bits > 0) text += digits[pending << (6 - pending_bits) & 63];
  text.append((4 - text.size() % 4) % 4, '=');
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  if (text.size() % 4 != 0) return {};
  for (int padding = 0; padding < 2 && text.ends_with('='); ++padding) text.remove_suffix(1);
  std::string bytes;
  std::uint32_t pending = 0;
  int pending_bits = 0;
  for (const char digit : text) {
    const std::size_t value = digits.find(digit);
    if (value == std::string_view::npos) return {};
    pending = pending << 6 | static_cast<std::uint32_t>(value);
    for (pending_bits += 6; pending_bits >= 8; pending_bits -= 8)
      bytes += static_cast<char>(pending >> (pending_bits - 8));
  }
  return bytes;
}

}  // namespace gpuduel

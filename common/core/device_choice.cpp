#include "core/device_choice.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace gpuduel {
namespace {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

}  // namespace

DeviceChoice::DeviceChoice(std::string_view text) {
  // Three digits or more are a model, such as 4090.
  const bool is_number = !text.empty() && text.size() <= 2 && std::ranges::all_of(text, [](char letter) {
    return letter >= '0' && letter <= '9';
  });
  if (is_number) {
    number_ = std::stoi(std::string(text));
  } else {
    name_part_ = lower_case(text);
  }
}

bool DeviceChoice::matches(int number, std::string_view name) const {
  return number_ ? number == *number_ : lower_case(name).find(name_part_) != std::string::npos;
}

std::string uuid_text(std::span<const std::byte> bytes) {
  std::string text;
  for (const std::byte byte : bytes) text += fmt::format("{:02x}", std::to_integer<unsigned>(byte));
  return text;
}

}  // namespace gpuduel

// What both backends need to pick a GPU and to recognise each other's.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gpuduel {

/// The meaning of `--device`: a number, a part of a name in any case, or nothing for any device.
class DeviceChoice {
 public:
  explicit DeviceChoice(std::string_view text);

  bool is_any() const { return !number_ && name_part_.empty(); }
  bool matches(int number, std::string_view name) const;

 private:
  std::optional<int> number_;
  std::string name_part_;
};

std::string uuid_text(std::span<const std::byte> bytes);

}  // namespace gpuduel

#pragma once

#include <array>
#include <charconv>

namespace gpuduel {

/// The double that a float's shortest text stands for: 0.1 for 0.1F, where a cast gives 0.10000000149.
inline double with_same_digits(float value) {
  std::array<char, 32> text{};
  const char* const end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  double read_back = 0;
  std::from_chars(text.data(), end, read_back);
  return read_back;
}

}  // namespace gpuduel

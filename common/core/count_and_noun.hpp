#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// Such as "1 row" and "2 rows". `plural` is for a noun that does not just add an s.
inline std::string count_and_noun(Index count, std::string_view noun, std::string_view plural = {}) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

}  // namespace gpuduel

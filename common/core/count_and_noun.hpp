#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

#include <gpuduel/array.hpp>

namespace gpuduel {

/// Such as "1 row" and "2 rows".
inline std::string count_and_noun(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace gpuduel

#pragma once

#include <cstdint>
#include <string>

#include "errors.hpp"
#include "simulator/findings.hpp"

namespace gpuduel::simulator {

/// Such as "sum.cu:12".
inline std::string short_place(const SourceLine& where) {
  if (where.line == 0) return "an unknown line";
  return text(where.file.substr(where.file.rfind('/') + 1), ':', where.line);
}

/// Such as "1 block" or "2 blocks".
inline std::string counted(std::uint64_t count, const char* noun) {
  return text(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace gpuduel::simulator

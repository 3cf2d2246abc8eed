#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>
#include <gpuduel/files.hpp>

#include "formats/arrays/decode.hpp"

namespace gpuduel::testing {

/// Such as "i32 2x2: 1 2 3 4".
inline std::string spelled_out(const AnyArray& array) {
  std::string text = fmt::format("{} {}:", name_of(array.type()), fmt::join(array.shape(), "x"));
  for (Index i = 0; i < array.size(); ++i) text += " " + to_text(array.at(i));
  return text;
}

/// What comes of reading a file with this content. Messages call it "file".
struct Reading {
  std::string result;  ///< The array spelled out, or the message of an InputError.
  std::string notes;   ///< One to a line.

  explicit Reading(std::string_view content, ReadOptions options = {}) {
    options.on_note = [&](const std::string& note) { notes += note + "\n"; };
    try {
      result = spelled_out(formats::decode(std::string(content), {"file", options}).array);
    } catch (const InputError& error) {
      result = error.what();
    }
  }
};

}  // namespace gpuduel::testing

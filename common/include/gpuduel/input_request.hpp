#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <gpuduel/option.hpp>

namespace gpuduel {

/// An input: files, or else a recipe. What is unset comes from a preset or a default.
struct InputRequest {
  std::string algorithm;
  Settings options;
  std::optional<ElementType> type;

  std::vector<std::string> files;
  /// The files of optional inputs, by name.
  Settings named_files;
  std::vector<std::string> columns;
  bool skip_missing = false;
  /// Whether the first line of each text file names its columns. Unset, the files tell.
  std::optional<bool> header;

  std::optional<std::string> size;
  std::optional<std::string> pattern;
  std::optional<std::uint64_t> seed;
};

}  // namespace gpuduel

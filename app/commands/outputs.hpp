// The forms in which `run` hands over an output.
#pragma once

#include <any>
#include <string>

#include <gpuduel/contract.hpp>

namespace gpuduel::app {

/// A float is written as the double that equals it, so that it reads back exactly at either precision.
std::string json_number(const Scalar& value);

/// Such as [[1, 2], [3, 4]].
std::string nested_list(const AnyArray& array, std::string (*show)(const Scalar&));

/// One `-o [OUTPUT=]FILE`.
class OutputFile {
 public:
  /// Throws InputError now, before the work, for an unknown output, an unknown format or an unwritable path.
  OutputFile(const Algorithm& algorithm, const std::string& argument);

  /// Throws InputError if one would replace the other.
  void require_apart_from(const OutputFile& other) const;

  void write(const std::any& input, const std::any& output) const;

 private:
  const Algorithm* algorithm_;
  const OutputField* field_;
  std::string path_;
  bool is_named_ = false;
};

/// A line for each output, with its values if they are few.
std::string outputs_as_text(const Algorithm& algorithm, const std::any& output);

/// A JSON object of numbers and nested lists.
std::string outputs_as_json(const Algorithm& algorithm, const std::any& output);

}  // namespace gpuduel::app

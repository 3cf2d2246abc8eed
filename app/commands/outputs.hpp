// The forms in which `run` hands over an output.
#pragma once

#include <any>
#include <optional>
#include <string>
#include <vector>

#include <gpuduel/contract.hpp>
#include <gpuduel/input_request.hpp>

namespace gpuduel::app {

/// A float is written as the double that equals it, so that it reads back exactly at either precision.
std::string json_number(const Scalar& value);

/// Such as [[1, 2], [3, 4]].
std::string nested_list(const AnyArray& array, std::string (*show)(const Scalar&));

/// The files that `-o [OUTPUT=]FILE` asks for.
class OutputFiles {
 public:
  /// Throws InputError now, before the work, for an unknown output or format, an unwritable path, and a file
  /// that would replace another or an input.
  OutputFiles(const Algorithm& algorithm, const std::vector<std::string>& arguments,
              const InputRequest& input);

  bool use_standard_output() const;

  /// Throws InputError if `path` is one of these files.
  void require_apart_from(const std::string& path) const;

  /// No file takes its name before all are complete. `column_names` are for the axes of figures.
  void write(const std::any& input, const std::any& output,
             const std::vector<std::string>& column_names = {}) const;

 private:
  struct File {
    std::string path;
    /// Both are null where no name was given: that means the algorithm's picture, or its first output.
    const OutputField* field = nullptr;
    const DerivedField* derived = nullptr;
  };

  File parse(const std::string& argument) const;
  const OutputField& field_of(const File& file) const;
  AnyArray array_for(const File& file, const std::any& input, const std::any& output) const;
  /// Nothing for a file that takes the values as they are.
  std::optional<Picture> picture_for(const File& file, const std::any& input, const std::any& output) const;

  const Algorithm& algorithm_;
  std::vector<File> files_;
};

/// A line for each output, with its values if they are few.
std::string outputs_as_text(const Algorithm& algorithm, const std::any& output);

/// A JSON object of numbers and nested lists. Given the input, it has the derived values too.
std::string outputs_as_json(const Algorithm& algorithm, const std::any& output, const std::any& input = {});

}  // namespace gpuduel::app

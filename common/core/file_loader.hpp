#pragma once

#include <any>
#include <string>
#include <vector>

#include <gpuduel/contract.hpp>
#include <gpuduel/input_request.hpp>

#include "formats/arrays/loaded_array.hpp"

namespace gpuduel {

/// Reads a request's files into an input, and remembers enough to name the line of a bad row.
class FileLoader {
 public:
  FileLoader(const Algorithm& algorithm, const InputRequest& request)
      : algorithm_(algorithm), request_(request) {}

  void load_main_files(std::any& input);
  void load_named_files(std::any& input);

  /// Algorithm::require_valid, with a file and a line in place of a row.
  void validate(const std::any& input) const;

  /// What was rounded or left out, and then one line for each file on what was read. They are held back, so
  /// that a bad file gets its one line of error and nothing else.
  std::vector<std::string> notes() const;

  /// Of the first file.
  std::vector<std::string> column_names() const {
    return files_.empty() ? std::vector<std::string>() : files_.front().loaded.column_names;
  }

 private:
  struct File {
    /// As messages call it.
    std::string name;
    /// The inputs that it fills: one, or one for each column.
    std::vector<std::string> uses;
    LoadedArray loaded;
  };

  ReadOptions options_for(const InputField& field, const std::vector<std::string>& columns);
  void load_matrix(std::any& input, const InputField& field, const std::string& path);
  File& read(const InputField& field, const std::string& path, const std::vector<std::string>& columns);
  File& read_named(const InputField& field, const std::string& path);
  void infer_dimensions(std::any& input, const InputField& field) const;
  void require_columns(const File& file, const InputField& field, const std::any& input) const;
  void load_columns(std::any& input, const std::vector<const InputField*>& fields);
  void follow_order_of_first(File& file);
  void pair_rows();
  void note_shifted_rows();
  void skip_rows_jointly();

  const Algorithm& algorithm_;
  const InputRequest& request_;
  std::vector<File> files_;
  std::vector<std::string> notes_;
};

}  // namespace gpuduel

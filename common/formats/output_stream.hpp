#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <gpuduel/array.hpp>

#include "formats/draft_name.hpp"

namespace gpuduel::formats {

/// A file that takes its name only on commit(). Devices and pipes, which cannot be replaced, are written
/// directly. Every failure is an InputError.
class OutputStream {
 public:
  explicit OutputStream(std::string path);
  OutputStream(const OutputStream&) = delete;
  OutputStream& operator=(const OutputStream&) = delete;
  ~OutputStream();

  const std::string& path() const { return path_; }

  void write(std::string_view bytes);
  /// All of commit() that a full disk can stop, so that several files can be completed before any is named.
  void complete();
  void commit();

 private:
  void open_draft();

  std::string path_;
  std::string target_;              ///< The path with its links followed. Empty when writing directly.
  std::optional<DraftName> draft_;  ///< The temporary name, once the file has one.
  int descriptor_ = -1;
};

/// In the format that the stream's path ends in. Does not commit.
void write_array(OutputStream& stream, const AnyArray& array);

}  // namespace gpuduel::formats

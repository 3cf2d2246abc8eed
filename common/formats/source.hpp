#pragma once

#include <string>
#include <string_view>

#include <gpuduel/files.hpp>

namespace gpuduel::formats {

/// What messages call it.
inline std::string name_of_file(const std::string& path) { return path == "-" ? "standard input" : path; }

/// A file that is being read: what the caller asked for, and how to tell them about it.
class Source {
 public:
  Source(const std::string& path, const ReadOptions& options)
      : name_(name_of_file(path)), options_(options) {}

  const std::string& name() const { return name_; }
  const ReadOptions& options() const { return options_; }

  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail(Index line, std::string_view problem) const;
  void note(std::string_view remark) const;
  void note(Index line, std::string_view remark) const;

  /// Fails unless so many bytes are free for `what`.
  void require_memory(double bytes, std::string_view what) const;

  /// The number of values that a header claims. Fails past max_elements or the memory of this computer.
  Index claimed_count(const Shape& shape) const;

 private:
  std::string name_;
  const ReadOptions& options_;
};

/// The whole of a file, or of standard input for "-".
std::string read_bytes(const std::string& path, const Source& source);

/// A piece of a file in quotes, short and on one line, for a message.
std::string excerpt(std::string_view text);

}  // namespace gpuduel::formats

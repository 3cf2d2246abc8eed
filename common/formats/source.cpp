#include "formats/source.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/error.hpp>

#include "core/host_memory.hpp"
#include "formats/column_choice_error.hpp"

namespace gpuduel::formats {
namespace {

[[noreturn]] void fail_to_read(const Source& source) {
  source.fail("cannot be read: " + std::generic_category().message(errno));
}

struct FileCloser {
  void operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
  }
};

std::string about_file(const Source& source, std::string_view text) {
  return fmt::format("{}: {}", source.name(), text);
}

std::string about_line(const Source& source, Index line, std::string_view text) {
  return fmt::format("{}, line {}: {}", source.name(), line, text);
}

}  // namespace

ColumnChoiceError::ColumnChoiceError(const Source& source, std::string_view problem)
    : InputError(about_file(source, problem)) {}

ColumnChoiceError::ColumnChoiceError(const Source& source, Index line, std::string_view problem)
    : InputError(about_line(source, line, problem)) {}

void Source::fail(std::string_view problem) const { throw InputError(about_file(*this, problem)); }

void Source::fail(Index line, std::string_view problem) const {
  throw InputError(about_line(*this, line, problem));
}

void Source::note(std::string_view remark) const {
  if (options_.on_note) options_.on_note(about_file(*this, remark));
}

void Source::note(Index line, std::string_view remark) const {
  if (options_.on_note) options_.on_note(about_line(*this, line, remark));
}

void Source::require_memory(double bytes, std::string_view what) const {
  if (const auto shortage = host_shortage(bytes, what)) fail(*shortage);
}

Index Source::claimed_count(const Shape& shape) const {
  const std::string size = fmt::format("the size {}", fmt::join(shape, "x"));
  Index count = 0;
  try {
    count = element_count(shape);
  } catch (const InputError& error) {
    fail(fmt::format("its header claims {}: {}", size, error.what()));
  }
  require_memory(static_cast<double>(count) * sizeof(float), size);
  return count;
}

std::string read_bytes(const std::string& path, const Source& source) {
  const std::unique_ptr<std::FILE, FileCloser> file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) fail_to_read(source);
  // A device such as /dev/zero never ends.
  if (S_ISCHR(status.st_mode) && isatty(fileno(file.get())) == 0) source.fail("holds no data to read");

  // A regular file takes one read. A pipe does not tell its size, so the buffer doubles until it ends.
  std::string bytes;
  std::size_t filled = 0;
  std::size_t capacity = std::max<std::size_t>(S_ISREG(status.st_mode) ? status.st_size + 1 : 0, 4096);
  for (; filled == bytes.size(); capacity *= 2) {
    source.require_memory(static_cast<double>(capacity), "reading it");
    bytes.resize(capacity);
    filled += std::fread(bytes.data() + filled, 1, capacity - filled, file.get());
  }
  if (std::ferror(file.get()) != 0) fail_to_read(source);
  bytes.resize(filled);
  return bytes;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 40);
  while (length < text.size() && length < 44 && (text[length] & 0xC0) == 0x80) ++length;  // Whole characters.
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return fmt::format("\"{}{}\"", shown, length < text.size() ? "..." : "");
}

}  // namespace gpuduel::formats

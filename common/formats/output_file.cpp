#include "formats/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "formats/output_stream.hpp"

namespace gpuduel {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int error = errno) {
  throw InputError(fmt::format("{}: cannot be written: {}", path, std::generic_category().message(error)));
}

/// Nothing when the path does not exist yet. Fails when it exists and may not be written.
std::optional<struct stat> inspect(const std::string& path) {
  if (path.empty()) throw InputError("the name of an output file is empty");
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    if (errno != ENOENT) fail(path);
    return std::nullopt;
  }
  if (S_ISDIR(status.st_mode)) fail(path, EISDIR);
  return status;
}

/// Standard output or error, if that is the same file: replacing it would lose what else is printed there.
std::FILE* standard_stream(const struct stat& file) {
  for (std::FILE* const stream : {stdout, stderr}) {
    struct stat status{};
    const bool known = fstat(fileno(stream), &status) == 0;
    if (known && status.st_dev == file.st_dev && status.st_ino == file.st_ino) return stream;
  }
  return nullptr;
}

/// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  std::error_code error;
  for (int depth = 0; depth < 40 && fs::is_symlink(path, error); ++depth) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

fs::path folder_of(const fs::path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

constexpr const char* descriptor_folder = "/proc/self/fd/";

}  // namespace

namespace formats {

OutputStream::OutputStream(std::string path) : path_(std::move(path)) {
  const auto existing = inspect(path_);
  if (std::FILE* const stream = existing ? standard_stream(*existing) : nullptr) {
    std::fflush(stream);
    descriptor_ = dup(fileno(stream));
  } else if (existing && !S_ISREG(existing->st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (existing && access(path_.c_str(), W_OK) != 0) fail(path_);
    target_ = follow_links(path_);
    open_draft();
    if (existing && descriptor_ >= 0) fchmod(descriptor_, existing->st_mode & 0777);
  }
  if (descriptor_ < 0) fail(path_);
}

OutputStream::~OutputStream() {
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputStream::open_draft() {
#ifdef O_TMPFILE
  // A file with no name leaves nothing behind, even when the program is killed.
  if (access(descriptor_folder, X_OK) == 0) {
    descriptor_ = open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) return;
  }
#endif
  draft_.emplace(folder_of(target_));
  descriptor_ = open(draft_->path(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

void OutputStream::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(path_);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputStream::complete() {
  if (descriptor_ < 0) return;
  if (target_.empty()) {
    close(std::exchange(descriptor_, -1));  // A pipe's reader waits for this.
    return;
  }
  // Some file systems report a full disk only when the data is flushed or the file is closed.
  if (fdatasync(descriptor_) != 0 && errno != EINVAL) fail(path_);
  if (!draft_) {
    const std::string unnamed = descriptor_folder + std::to_string(descriptor_);
    draft_.emplace(folder_of(target_));
    if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, draft_->path(), AT_SYMLINK_FOLLOW) != 0) fail(path_);
  }
  if (close(std::exchange(descriptor_, -1)) != 0) fail(path_);
}

void OutputStream::commit() {
  complete();
  if (target_.empty()) return;
  if (std::rename(draft_->path(), target_.c_str()) != 0) fail(path_);
  draft_.reset();
}

}  // namespace formats

void require_writable(const std::string& path) {
  const auto existing = inspect(path);
  if (existing && standard_stream(*existing) != nullptr) return;
  if (!existing || S_ISREG(existing->st_mode)) {
    formats::OutputStream(path).write("\n");  // A full disk still has room for an empty file.
  } else if (access(path.c_str(), W_OK) != 0) {
    fail(path);  // Not opened, since closing a pipe would end its reader.
  }
}

bool is_replaceable(const std::string& path) {
  const auto existing = inspect(path);
  return !existing || (S_ISREG(existing->st_mode) && standard_stream(*existing) == nullptr);
}

bool is_standard_output(const std::string& path) {
  const auto existing = inspect(path);
  return existing && standard_stream(*existing) == stdout;
}

void write_file(const std::string& path, std::string_view content) {
  formats::OutputStream stream(path);
  stream.write(content);
  stream.commit();
}

}  // namespace gpuduel

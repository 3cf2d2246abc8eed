#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace gpuduel::testing {

/// A fresh folder that is removed, with everything in it, at the end of its scope.
class TemporaryFolder {
 public:
  TemporaryFolder() : root_((std::filesystem::temp_directory_path() / "gpuduel-XXXXXX").string()) {
    if (mkdtemp(root_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), root_);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }

  const std::string& root() const { return root_; }
  std::string path(const std::string& name) const { return root_ + "/" + name; }

  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view content) const {
    std::ofstream file(path(name), std::ios::binary);
    if (!(file << content << std::flush)) throw std::runtime_error("cannot write " + path(name));
    return path(name);
  }

  std::string read(const std::string& name) const {
    const std::ifstream file(path(name), std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path(name));
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
  }

  std::ptrdiff_t file_count() const { return std::distance(std::filesystem::directory_iterator(root_), {}); }

 private:
  std::string root_;
};

}  // namespace gpuduel::testing

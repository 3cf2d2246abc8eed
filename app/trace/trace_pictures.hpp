#pragma once

#include <filesystem>
#include <vector>

#include "trace/tracer.hpp"

namespace gpuduel::app {

/// A folder that gets a picture of each array that a pass changed. If none comes, a new folder goes again.
class TracePictures {
 public:
  /// Throws InputError now, before the work, unless the folder is new or empty and can be written.
  explicit TracePictures(std::filesystem::path folder);

  void save(const TracedPass& pass) const;

 private:
  /// A member, so that it also cleans up when the constructor throws.
  struct NewFolders {
    NewFolders() = default;
    NewFolders(const NewFolders&) = delete;
    NewFolders& operator=(const NewFolders&) = delete;
    ~NewFolders();

    /// The innermost first.
    std::vector<std::filesystem::path> folders;
  };

  std::filesystem::path folder_;
  NewFolders made_;
};

}  // namespace gpuduel::app

// Files on disk: whole folders, scratch folders, the cache, and what is installed beside the program.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace gpuduel::user_code {

namespace fs = std::filesystem;

/// Contents by relative path.
using Files = std::map<std::string, std::string>;

/// Throws InputError.
std::string read_file(const fs::path& path);

/// Everything under `folder` except hidden files. Throws InputError.
Files read_folder(const fs::path& folder);

/// Makes the folders that it needs. Throws InputError.
void make_folder(const fs::path& folder);
void write_folder(const fs::path& folder, const Files& files);

/// The files under `folder/`, by their paths from there; and the reverse.
Files inside(const Files& files, const std::string& folder);
Files moved_into(const Files& files, const std::string& folder);

/// Changes whenever a path or a content does.
std::string fingerprint(const Files& files);

/// A fresh folder that goes, with everything in it, at the end of its scope.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// For what is compiled outside a lab: gpuduel/ in $XDG_CACHE_HOME, or else in ~/.cache.
fs::path user_cache();

fs::path this_program();

/// `path` starts in the folder above the program's, which is laid out alike in the build tree and when
/// installed. Throws DeviceError if it is not there.
fs::path installed(const char* path);

inline constexpr const char* simulator_headers = "include/gpuduel/simulated-cuda";

}  // namespace gpuduel::user_code

// Files on disk: whole folders, scratch folders, and what is installed beside the program.
#pragma once

#include <filesystem>
#include <string>

#include "lab/exchange.hpp"

namespace gpuduel::lab {

namespace fs = std::filesystem;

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

// Paths from the folder above the program's, the same in the build tree and when installed.
inline constexpr const char* stock_labs = "share/gpuduel/labs";
inline constexpr const char* kit = "share/gpuduel/lab-kit";
inline constexpr const char* simulator_headers = "include/gpuduel/simulated-cuda";
inline constexpr const char* worker_program = "libexec/gpuduel/lab-worker";

fs::path this_program();

/// Throws DeviceError if it is not there.
fs::path installed(const char* path);

}  // namespace gpuduel::lab

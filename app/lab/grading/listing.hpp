// The files in a folder or a zip, alike. A zip is read in memory, so no name in it becomes a path on disk.
#pragma once

#include <functional>
#include <vector>

#include "lab/files.hpp"

namespace gpuduel::lab {

inline constexpr std::uintmax_t megabyte = 1 << 20;

struct ListedFile {
  /// From the folder or zip that was listed.
  fs::path path;
  std::uintmax_t bytes = 0;
  /// Throws InputError. Only one thread may read the files of a zip.
  std::function<std::string()> read;
};

struct Listing {
  std::vector<ListedFile> files;
  /// What could not be looked into, and why.
  std::vector<std::string> problems;

  void add(Listing other, const fs::path& under);
};

ListedFile listed_file(const fs::path& on_disk, fs::path path);

/// Without links and hidden folders, and within the limits on a submission.
Listing list_folder(const fs::path& folder);

/// Without links and paths that lead upwards. Throws InputError.
Listing list_zip(const ListedFile& zip);

bool is_zip(const fs::path& name);

/// One student's files, with each zip's files in its place as if it were a folder, and no hidden files.
Listing with_zips_opened(Listing listing);

}  // namespace gpuduel::lab

#include "lab/grading/listing.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "core/printable.hpp"
#include "formats/text/ascii.hpp"
#include "formats/zip_archive.hpp"

namespace gpuduel::lab {
namespace {

// The limits on one student's submission. docs/teaching.md states them.
constexpr std::size_t most_listed_files = 10'000;
constexpr int most_folder_depth = 8;
constexpr int most_zip_depth = 2;
constexpr std::uintmax_t most_zip_bytes = 64 * megabyte;

/// Keeps alive all that the archive refers to.
struct OpenZip {
  explicit OpenZip(const ListedFile& zip) : bytes(zip.read()), source(zip.path, options) {}

  std::string bytes;
  ReadOptions options;
  formats::Source source;
  formats::ZipArchive archive{bytes, source};
};

bool is_hidden(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& part) { return part.string().starts_with('.'); });
}

/// Empty for what is no file of the archive's own.
fs::path path_in_zip(const formats::ZipEntry& entry) {
  std::string name = printable(entry.name);
  std::ranges::replace(name, '\\', '/');  // As some programs on Windows write it.
  const fs::path path = fs::path(name).relative_path().lexically_normal();
  const auto is_foreign = [](const fs::path& part) { return part == ".." || part == "__MACOSX"; };
  return entry.is_link || !path.has_filename() || std::ranges::any_of(path, is_foreign) ? fs::path() : path;
}

bool is_other_archive(const fs::path& path) {
  constexpr std::string_view endings[]{".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz"};
  return std::ranges::count(endings, path.extension().string()) > 0;
}

class ZipOpener {
 public:
  Listing opened;

  void add(Listing listing, int depth) {
    opened.add({.problems = std::move(listing.problems)}, {});
    std::ranges::sort(listing.files, {}, &ListedFile::path);
    for (ListedFile& file : listing.files) {
      if (is_hidden(file.path)) continue;
      if (++seen_ > most_listed_files) break;
      if (is_other_archive(file.path)) {
        opened.problems.push_back(file.path.string() + " is not opened, since only zips are");
      } else if (is_zip(file.path)) {
        open(file, depth);
      } else {
        opened.files.push_back(std::move(file));
      }
    }
    if (depth == 0 && seen_ > most_listed_files)
      opened.problems.push_back(fmt::format("only the first {} files are looked at", most_listed_files));
  }

 private:
  void open(const ListedFile& zip, int depth) {
    try {
      if (depth == most_zip_depth)
        throw InputError(fmt::format("{} is not opened: it is inside {} zips", zip.path.string(), depth));
      if (zip.bytes > bytes_left_)
        throw InputError(fmt::format("{} is not opened: a student's zips may have {} MB in all",
                                     zip.path.string(), most_zip_bytes / megabyte));
      bytes_left_ -= zip.bytes;
      Listing inside;
      inside.add(list_zip(zip), zip.path);
      add(std::move(inside), depth + 1);
    } catch (const InputError& error) {
      opened.problems.emplace_back(error.what());
    }
  }

  std::size_t seen_ = 0;
  std::uintmax_t bytes_left_ = most_zip_bytes;
};

}  // namespace

void Listing::add(Listing other, const fs::path& under) {
  for (ListedFile& file : other.files) {
    file.path = file.path.empty() ? under : under / file.path;
    files.push_back(std::move(file));
  }
  problems.insert(problems.end(), other.problems.begin(), other.problems.end());
}

ListedFile listed_file(const fs::path& on_disk, fs::path path) {
  return {std::move(path), fs::file_size(on_disk), [on_disk] { return read_file(on_disk); }};
}

Listing list_folder(const fs::path& folder) {
  Listing listing;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      if (is_hidden(entry->path().filename()) || entry.depth() == most_folder_depth)
        entry.disable_recursion_pending();
      if (!entry->is_symlink() && entry->is_regular_file())
        listing.files.push_back(listed_file(*entry, entry->path().lexically_relative(folder)));
    }
  } catch (const fs::filesystem_error& error) {
    listing.problems.push_back("a folder cannot be read: " + error.code().message());
  }
  return listing;
}

Listing list_zip(const ListedFile& zip) {
  const auto open = std::make_shared<OpenZip>(zip);
  const std::vector<formats::ZipEntry> entries = open->archive.entries();
  Listing listing;
  for (std::size_t place = 0; place < entries.size(); ++place) {
    if (fs::path path = path_in_zip(entries[place]); !path.empty())
      listing.files.push_back(
          {std::move(path), entries[place].bytes, [open, place] { return open->archive.unpack(place); }});
  }
  return listing;
}

bool is_zip(const fs::path& name) { return formats::equal_in_any_case(name.extension().string(), ".zip"); }

Listing with_zips_opened(Listing listing) {
  ZipOpener opener;
  opener.add(std::move(listing), 0);
  return std::move(opener.opened);
}

}  // namespace gpuduel::lab

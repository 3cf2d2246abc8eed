#include "formats/zip_archive.hpp"

#include <minizip/unzip.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include "formats/gzip.hpp"

namespace gpuduel::formats {
namespace {

std::FILE* as_file(voidpf stream) { return static_cast<std::FILE*>(stream); }

/// Null for what is no archive. minizip opens files by name, unless it is given functions of another kind.
unzFile open_in_memory(std::string_view bytes) {
  zlib_filefunc64_def calls{};
  calls.zopen64_file = [](voidpf, const void* name, int) -> voidpf {
    const std::string_view content = *static_cast<const std::string_view*>(name);
    return fmemopen(const_cast<char*>(content.data()), content.size(), "rb");
  };
  calls.zread_file = [](voidpf, voidpf stream, void* target, uLong size) -> uLong {
    return std::fread(target, 1, size, as_file(stream));
  };
  calls.ztell64_file = [](voidpf, voidpf stream) -> ZPOS64_T { return std::ftell(as_file(stream)); };
  calls.zseek64_file = [](voidpf, voidpf stream, ZPOS64_T offset, int origin) -> long {
    static_assert(ZLIB_FILEFUNC_SEEK_CUR == SEEK_CUR && ZLIB_FILEFUNC_SEEK_END == SEEK_END);
    return std::fseek(as_file(stream), static_cast<long>(offset), origin);
  };
  calls.zclose_file = [](voidpf, voidpf stream) { return std::fclose(as_file(stream)); };
  calls.zerror_file = [](voidpf, voidpf stream) { return std::ferror(as_file(stream)); };
  return unzOpen2_64(&bytes, &calls);
}

}  // namespace

ZipArchive::ZipArchive(std::string_view bytes, const Source& source)
    : bytes_(bytes), source_(source), archive_(open_in_memory(bytes), unzClose) {
  require(archive_ != nullptr);
}

std::vector<ZipEntry> ZipArchive::entries() {
  std::vector<ZipEntry> entries;
  int status = unzGoToFirstFile(archive_.get());
  for (; status == UNZ_OK; status = unzGoToNextFile(archive_.get())) {
    unz_file_info64 entry{};
    require(unzGetCurrentFileInfo64(archive_.get(), &entry, nullptr, 0, nullptr, 0, nullptr, 0) == UNZ_OK);
    std::string name(entry.size_filename, '\0');
    require(unzGetCurrentFileInfo64(archive_.get(), nullptr, name.data(), name.size(), nullptr, 0, nullptr,
                                    0) == UNZ_OK);
    const auto unix_mode = entry.external_fa >> 16;
    entries.push_back({std::move(name), entry.uncompressed_size, S_ISLNK(unix_mode)});
  }
  require(status == UNZ_END_OF_LIST_OF_FILE);
  return entries;
}

std::string ZipArchive::unpack(std::size_t place) {
  require(unzGoToFirstFile(archive_.get()) == UNZ_OK);
  while (place-- > 0) require(unzGoToNextFile(archive_.get()) == UNZ_OK);
  unz_file_info64 entry{};
  require(unzGetCurrentFileInfo64(archive_.get(), &entry, nullptr, 0, nullptr, 0, nullptr, 0) == UNZ_OK);
  if (entry.uncompressed_size > best_deflate_ratio * bytes_.size()) {
    source_.fail(fmt::format("its header claims {} bytes, which {} bytes cannot hold",
                             entry.uncompressed_size, bytes_.size()));
  }
  source_.require_memory(static_cast<double>(entry.uncompressed_size), "unpacking it");

  std::string content(entry.uncompressed_size, '\0');
  require(unzOpenCurrentFile(archive_.get()) == UNZ_OK);
  for (std::size_t filled = 0; filled < content.size();) {
    const auto wanted = static_cast<unsigned>(std::min<std::size_t>(content.size() - filled, 1 << 30));
    const int count = unzReadCurrentFile(archive_.get(), &content[filled], wanted);
    require(count > 0);
    filled += count;
  }
  require(unzCloseCurrentFile(archive_.get()) == UNZ_OK);  // This compares the checksum.
  return content;
}

void ZipArchive::require(bool is_sound) const {
  if (!is_sound) source_.fail("is a zip archive that is damaged, cut short or encrypted");
}

}  // namespace gpuduel::formats

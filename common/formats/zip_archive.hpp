#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/source.hpp"

namespace gpuduel::formats {

inline constexpr std::string_view zip_magic = "PK\3\4";

struct ZipEntry {
  std::string name;
  /// When unpacked. ZipArchive::unpack never gives more.
  std::uint64_t bytes = 0;
  bool is_link = false;
};

/// Reads a zip archive that lies in memory, with minizip.
class ZipArchive {
 public:
  ZipArchive(std::string_view bytes, const Source& source);

  std::vector<ZipEntry> entries();

  /// The file at this place in `entries`. Fails before it outgrows the free memory.
  std::string unpack(std::size_t place);

 private:
  void require(bool is_sound) const;

  std::string_view bytes_;
  const Source& source_;
  std::unique_ptr<void, int (*)(void*)> archive_;
};

}  // namespace gpuduel::formats

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/source.hpp"

namespace gpuduel::formats {

inline constexpr std::string_view zip_magic = "PK\3\4";

/// Reads a zip archive that lies in memory, with minizip.
class ZipArchive {
 public:
  ZipArchive(std::string_view bytes, const Source& source);

  std::vector<std::string> names();

  /// The file at this place in `names`. Fails before it outgrows the free memory.
  std::string unpack(std::size_t place);

 private:
  void require(bool is_sound) const;

  std::string_view bytes_;
  const Source& source_;
  std::unique_ptr<void, int (*)(void*)> archive_;
};

}  // namespace gpuduel::formats

#include "formats/gzip.hpp"

#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

#include <fmt/format.h>

namespace gpuduel::formats {

std::string gunzip(std::string_view bytes, const Source& source) {
  constexpr int with_gzip_header = 16;
  constexpr std::size_t most_at_once = 1 << 30;  // zlib counts in 32 bits.
  z_stream stream{};
  if (inflateInit2(&stream, with_gzip_header + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> closer(&stream, inflateEnd);

  std::string content;
  std::size_t filled = 0;
  while (true) {
    if (filled == content.size()) {
      const std::size_t larger = 2 * std::max(content.size(), bytes.size());
      source.require_memory(static_cast<double>(larger), "unpacking it");
      content.resize(larger);
    }
    const std::size_t offered = std::min(bytes.size(), most_at_once);
    const std::size_t space = std::min(content.size() - filled, most_at_once);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));  // zlib only reads it.
    stream.avail_in = static_cast<uInt>(offered);
    stream.next_out = reinterpret_cast<Bytef*>(&content[filled]);
    stream.avail_out = static_cast<uInt>(space);
    const int status = inflate(&stream, Z_NO_FLUSH);
    bytes.remove_prefix(offered - stream.avail_in);
    filled += space - stream.avail_out;

    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_OK) continue;
    if (status != Z_STREAM_END)
      source.fail(fmt::format("the gzip data is damaged: {}", stream.msg ? stream.msg : "it is cut short"));
    // Another part may follow, as from `cat a.gz b.gz`, or zeros that fill a block.
    if (bytes.find_first_not_of('\0') == std::string_view::npos) break;
    inflateReset(&stream);
  }
  content.resize(filled);
  return content;
}

}  // namespace gpuduel::formats

// Binary files put together byte by byte, with none of the project's own writers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <fmt/format.h>

namespace gpuduel::testing {

inline std::string big_endian(std::uint64_t value, int size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(value >> 8 * size);
  return bytes;
}

inline std::string little_endian(std::uint64_t value, int size) {
  const std::string bytes = big_endian(value, size);
  return {bytes.rbegin(), bytes.rend()};
}

/// The values are given as bit patterns.
inline std::string npy(const std::string& type, const std::string& shape,
                       const std::vector<std::uint64_t>& values, const std::string& fortran_order = "False",
                       int version = 1) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, fortran_order, shape);
  std::string bytes =
      "\x93NUMPY" + little_endian(version, 2) + little_endian(header.size(), version == 1 ? 2 : 4) + header;
  for (const std::uint64_t value : values) {
    bytes += (type[0] == '>' ? big_endian : little_endian)(value, type[2] - '0');
  }
  return bytes;
}

inline std::string png_chunk(const std::string& type, const std::string& data) {
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : type + data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc % 2 * 0xEDB88320);
  }
  return big_endian(data.size(), 4) + type + data + big_endian(~crc, 4);
}

/// `rows` have a filter's byte each, and are stored without compression.
inline std::string png_of_rows(const std::string& header, const std::string& chunks,
                               const std::string& rows) {
  std::uint64_t low = 1;
  std::uint64_t high = 0;
  for (const unsigned char byte : rows) high += low += byte;
  const std::string adler32 = big_endian(high % 65521, 2) + big_endian(low % 65521, 2);
  const std::string stream =
      "\x78\1\1" + little_endian(rows.size(), 2) + little_endian(~rows.size(), 2) + rows + adler32;
  return "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", header) + chunks + png_chunk("IDAT", stream) +
         png_chunk("IEND", "");
}

/// A PNG of one row.
inline std::string png(int width, int depth, int colour_type, const std::string& samples,
                       const std::string& chunks = "", int claimed_height = 1) {
  const std::string header = big_endian(width, 4) + big_endian(claimed_height, 4) + big_endian(depth, 1) +
                             big_endian(colour_type, 1) + big_endian(0, 3);
  return png_of_rows(header, chunks, '\0' + samples);
}

}  // namespace gpuduel::testing

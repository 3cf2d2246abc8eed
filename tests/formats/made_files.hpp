// Binary files put together byte by byte, with none of the project's own writers.
#pragma once

#include <cstdint>
#include <map>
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

inline std::uint32_t crc_of(const std::string& bytes) {
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc % 2 * 0xEDB88320);
  }
  return ~crc;
}

inline std::string from_hex(const std::string& digits) {
  std::string bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2)
    bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
  return bytes;
}

/// Deflate's format for fewer than 65,536 bytes that it does not compress.
inline std::string stored_block(const std::string& content) {
  return '\1' + little_endian(content.size(), 2) + little_endian(~content.size(), 2) + content;
}

inline std::string gzipped(const std::string& content) {
  return from_hex("1f8b0800000000000003") + stored_block(content) + little_endian(crc_of(content), 4) +
         little_endian(content.size(), 4);
}

/// Names and their contents, which are not compressed.
inline std::string zipped(const std::map<std::string, std::string>& files) {
  std::string entries;
  std::string directory;
  for (const auto& [name, content] : files) {
    const std::string size = little_endian(content.size(), 4);
    const std::string facts =
        fmt::format("{0}{1}{2}{2}{3}", little_endian(20, 8) + little_endian(0, 2),
                    little_endian(crc_of(content), 4), size, little_endian(name.size(), 4));
    directory += fmt::format("PK\1\2{}{}{}{}{}", little_endian(20, 2), facts, std::string(10, '\0'),
                             little_endian(entries.size(), 4), name);
    entries += fmt::format("PK\3\4{}{}{}", facts, name, content);
  }
  const std::string count = little_endian(files.size(), 2);
  return entries + directory + "PK\5\6" + little_endian(0, 4) + count + count +
         little_endian(directory.size(), 4) + little_endian(entries.size(), 4) + little_endian(0, 2);
}

/// What np.savez_compressed writes for the i4 values 1, 2 and 3.
inline std::string compressed_npz() {
  return from_hex(
      "504b03042d000000080000002100ebc02b04ffffffffffffffff090014006172725f302e6e7079010010008c00000000"
      "0000004d000000000000009bec17ea1b10c9c850c650ad9e925a9c5ca46ea5a06e9369a2aea3a09e965f54529498179f"
      "5f94920a12774bcc294e058a17672416a402f91ac63a9a3a0ab50a14002e46060606262066066200504b01022d032d00"
      "0000080000002100ebc02b044d0000008c0000000900000000000000000000008001000000006172725f302e6e707950"
      "4b0506000000000100010037000000880000000000");
}

/// One row: eight times 50, then 200.
inline std::string grey_jpeg() {
  return from_hex("ffd8ffdb004300") + std::string(64, '\1') +
         from_hex(
             "ffc0000b080001000901011100ffc4001500010100000000000000000000000000000a0bffc40014100100000000000"
             "0"
             "00000000000000000000ffda0008010100003f0031ea583fffd9");
}

/// Two red pixels, in the first scan of a progressive image.
inline std::string red_jpeg() {
  return from_hex("ffd8ffdb004300") + std::string(64, '\1') +
         from_hex(
             "ffc20011080001000203012200021100031100ffc4001500010100000000000000000000000000000008ffc40015010"
             "1"
             "0100000000000000000000000000000809ffda000c030100021003100000018bc14efe7fffd9");
}

inline std::string png_chunk(const std::string& type, const std::string& data) {
  return big_endian(data.size(), 4) + type + data + big_endian(crc_of(type + data), 4);
}

/// `rows` have a filter's byte each, and are stored without compression.
inline std::string png_of_rows(const std::string& header, const std::string& chunks,
                               const std::string& rows) {
  std::uint64_t low = 1;
  std::uint64_t high = 0;
  for (const unsigned char byte : rows) high += low += byte;
  const std::string adler32 = big_endian(high % 65521, 2) + big_endian(low % 65521, 2);
  const std::string stream = "\x78\1" + stored_block(rows) + adler32;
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

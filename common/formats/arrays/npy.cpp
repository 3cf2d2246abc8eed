// NumPy's array files, as described in numpy.lib.format: a Python dictionary, then the raw values.
#include "formats/arrays/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/count_and_noun.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel::formats {
namespace {

constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

struct Contents {
  std::string_view type;  ///< Such as "f4".
  bool swapped = false;
  bool fortran_order = false;
  Shape shape;
  std::string_view data;
};

/// The dictionary from the value of `key` onwards.
std::string_view entry(std::string_view dictionary, std::string_view key, const Source& source) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) source.fail(fmt::format("the .npy header has no '{}'", key));
  return trimmed(dictionary.substr(colon + 1));
}

Shape parse_shape(std::string_view text, const Source& source) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos) source.fail("the .npy shape is damaged");
  Shape shape;
  for (std::string_view rest = trimmed(text.substr(1, close - 1)); !rest.empty();) {
    std::string_view extent = trimmed(take_until(rest, ','));
    if (extent.ends_with('L')) extent.remove_suffix(1);  // Python 2 marked long integers.
    const auto value = parse_count(extent);
    if (!value) source.fail(fmt::format("the .npy header claims an extent of {}", excerpt(extent)));
    shape.push_back(*value);
    rest = trimmed(rest);
  }
  if (shape.size() > 64) source.fail("the .npy shape has more than NumPy's 64 dimensions");
  return shape;
}

Contents parse_header(std::string_view bytes, const Source& source) {
  if (bytes.size() < 12) source.fail("the .npy header is cut short");
  const auto byte = [&](std::size_t at) { return std::size_t{static_cast<unsigned char>(bytes[at])}; };
  const std::size_t version = byte(6);
  if (version < 1 || version > 3) source.fail(fmt::format("the .npy version {} is unknown", version));
  const std::size_t start = version == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t at = start; at-- > 8;) length = length << 8 | byte(at);
  if (length > bytes.size() - start) source.fail("the .npy header is cut short");
  const std::string_view dictionary = bytes.substr(start, length);

  std::string_view type = entry(dictionary, "descr", source);
  if (type.starts_with('[')) source.fail("holds records with named fields; save a plain array of numbers");
  if (type.empty()) source.fail("the .npy header is damaged");
  type = type.substr(1, type.find(type.front(), 1) - 1);
  const bool swapped = type.starts_with(native_order == '<' ? '>' : '<');
  if (type.find_first_of("<>|=") == 0) type.remove_prefix(1);

  const std::string_view order = entry(dictionary, "fortran_order", source);
  if (!order.starts_with("True") && !order.starts_with("False")) source.fail("the .npy header is damaged");
  return {.type = type,
          .swapped = swapped,
          .fortran_order = order.starts_with("True"),
          .shape = parse_shape(entry(dictionary, "shape", source), source),
          .data = bytes.substr(start + length)};
}

/// An IEEE 754 16-bit float: a sign, 5 bits of exponent and 10 of fraction.
struct Half {
  std::uint16_t bits;

  explicit operator float() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    float size = std::ldexp(static_cast<float>(1024 + fraction), exponent - 25);
    if (exponent == 0) size = std::ldexp(static_cast<float>(fraction), -24);
    if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
    return bits >> 15 == 0 ? size : -size;
  }
};

/// Any byte but zero is true.
struct Bool {
  std::uint8_t byte;

  explicit operator std::int32_t() const { return byte == 0 ? 0 : 1; }
};

/// Fortran order runs through the first index fastest.
template <class T>
std::vector<T> to_row_major(const std::vector<T>& values, const Shape& shape) {
  std::vector<T> result(values.size());
  for (Index stored = 0; stored < std::ssize(values); ++stored) {
    Index place = 0;
    Index rest = stored;
    for (const Index extent : shape) {
      place = place * extent + rest % extent;
      rest /= extent;
    }
    result[place] = values[stored];
  }
  return result;
}

template <class Stored, Element T = Stored>
AnyArray decode_as(const Contents& contents, const Source& source) {
  const std::size_t count = source.claimed_count(contents.shape);
  if (contents.data.size() != count * sizeof(Stored)) {
    source.fail(fmt::format("its header claims {} in {}, but its data has {}",
                            count_and_noun(static_cast<Index>(count), "value"),
                            count_and_noun(static_cast<Index>(count * sizeof(Stored)), "byte"),
                            count_and_noun(std::ssize(contents.data), "byte")));
  }
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::array<char, sizeof(Stored)> raw{};
    std::memcpy(raw.data(), contents.data.data() + i * raw.size(), raw.size());
    if (contents.swapped) std::ranges::reverse(raw);
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): an i1 value is a number, and its sign must extend.
    values[i] = static_cast<T>(std::bit_cast<Stored>(raw));
  }
  if (contents.fortran_order) values = to_row_major(values, contents.shape);
  return {contents.shape, std::move(values)};
}

}  // namespace

AnyArray decode_npy(std::string_view bytes, const Source& source) {
  const Contents contents = parse_header(bytes, source);
  const std::string_view type = contents.type;
  if (type == "b1") return decode_as<Bool, std::int32_t>(contents, source);
  if (type == "u1") return decode_as<std::uint8_t, std::int32_t>(contents, source);
  if (type == "i1") return decode_as<std::int8_t, std::int32_t>(contents, source);
  if (type == "u2") return decode_as<std::uint16_t, std::int32_t>(contents, source);
  if (type == "i2") return decode_as<std::int16_t, std::int32_t>(contents, source);
  if (type == "u4") return decode_as<std::uint32_t>(contents, source);
  if (type == "i4") return decode_as<std::int32_t>(contents, source);
  if (type == "u8") return decode_as<std::uint64_t>(contents, source);
  if (type == "i8") return decode_as<std::int64_t>(contents, source);
  if (type == "f2") return decode_as<Half, float>(contents, source);
  if (type == "f4") return decode_as<float>(contents, source);
  if (type == "f8") return decode_as<double>(contents, source);
  // The file does not say which of the machines' long doubles it holds.
  source.fail(fmt::format(
      "its type {} is not bool, an integer or a real float of up to 64 bits; convert it with astype",
      excerpt(type)));
}

std::string npy_header(const AnyArray& array) {
  std::string dictionary = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                       native_order, name_of(array.type()).front(), size_of(array.type()),
                                       fmt::join(array.shape(), ", "), array.rank() == 1 ? "," : "");
  // The values start at a multiple of 64 bytes, after the magic, the version and the length.
  constexpr Index prefix = 10;
  dictionary.resize(round_up(prefix + std::ssize(dictionary) + 1, 64) - prefix, ' ');
  dictionary.back() = '\n';
  const auto length = dictionary.size();
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(length & 255) +
         static_cast<char>(length >> 8) + dictionary;
}

}  // namespace gpuduel::formats

// PLY: a header in text that declares elements and their properties, and then each element's records. All
// records are walked, since only their end can show that a count was wrong or that bytes were changed.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "core/count_and_noun.hpp"
#include "formats/meshes/meshes.hpp"
#include "formats/meshes/vertex_table.hpp"
#include "formats/sparse/word_lines.hpp"
#include "formats/text/ascii.hpp"

namespace gpuduel::formats {
namespace {

struct PlyType {
  enum Kind { with_sign, without_sign, floating };

  std::string_view name;
  std::string_view other_name;
  std::size_t bytes;
  Kind kind;
};

struct PlyProperty {
  std::string name;
  PlyType type;
  /// Of the length that starts a list.
  std::optional<PlyType> length_type;
};

struct PlyElement {
  std::string_view name;
  Index count;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  /// Unset for text.
  std::optional<std::endian> byte_order;
  std::vector<PlyElement> elements;
};

PlyType ply_type_named(std::string_view name, Index line, const Source& source) {
  using enum PlyType::Kind;
  static constexpr PlyType types[] = {
      {"char", "int8", 1, with_sign},    {"uchar", "uint8", 1, without_sign},
      {"short", "int16", 2, with_sign},  {"ushort", "uint16", 2, without_sign},
      {"int", "int32", 4, with_sign},    {"uint", "uint32", 4, without_sign},
      {"int64", "", 8, with_sign},       {"uint64", "", 8, without_sign},
      {"float", "float32", 4, floating}, {"double", "float64", 8, floating}};
  for (const PlyType& type : types) {
    if (name == type.name || name == type.other_name) return type;
  }
  source.fail(line, excerpt(name) + " is not a PLY type, such as float or uchar");
}

PlyProperty ply_property_on(const WordLines& line, const Source& source) {
  const std::vector<std::string_view>& words = line.words();
  const bool is_list = words.size() == 5 && words[1] == "list";
  if (words.size() != 3 && !is_list)
    source.fail(line.number(), line.quoted() + " is not \"property TYPE NAME\", nor a list");
  PlyProperty property{std::string(words.back()),
                       ply_type_named(words[words.size() - 2], line.number(), source)};
  if (is_list) property.length_type = ply_type_named(words[2], line.number(), source);
  return property;
}

/// Leaves `line` at end_header.
PlyHeader read_ply_header(WordLines& line, const Source& source) {
  PlyHeader header;
  bool has_format = false;
  for (line.next(); line.next();) {
    const std::vector<std::string_view>& words = line.words();
    if (words[0] == "end_header") {
      if (!has_format) source.fail(line.number(), "the PLY header has no format");
      return header;
    }
    if (words[0] == "format" && words.size() > 1) {
      if (words[1] == "binary_little_endian") header.byte_order = std::endian::little;
      if (words[1] == "binary_big_endian") header.byte_order = std::endian::big;
      if (!header.byte_order && words[1] != "ascii")
        source.fail(line.number(),
                    excerpt(words[1]) + " is not ascii, binary_little_endian or binary_big_endian");
      has_format = true;
    } else if (words[0] == "element") {
      const std::optional<Index> count = words.size() == 3 ? parse_count(words[2]) : std::nullopt;
      if (!count) source.fail(line.number(), line.quoted() + " is not \"element NAME COUNT\"");
      header.elements.push_back({.name = words[1], .count = *count});
    } else if (words[0] == "property" && !header.elements.empty()) {
      header.elements.back().properties.push_back(ply_property_on(line, source));
    } else if (!words[0].starts_with("comment") && words[0] != "obj_info") {
      source.fail(line.number(), line.quoted() + " does not belong here in a PLY header");
    }
  }
  source.fail("the PLY header has no end_header");
}

[[noreturn]] void fail_cut_short(const PlyElement& element, Index found, const Source& source) {
  source.fail(fmt::format("the file ends after {} of the {} of {}; it is cut short, or the header is wrong",
                          found, count_and_noun(element.count, "record"), excerpt(element.name)));
}

/// The words of a record that belong to no list.
std::vector<std::string_view> single_words(const PlyElement& element, const WordLines& line,
                                           const Source& source) {
  const std::vector<std::string_view>& words = line.words();
  std::vector<std::string_view> singles;
  std::size_t at = 0;
  for (const PlyProperty& property : element.properties) {
    const std::string_view word = at < words.size() ? words[at] : "";
    if (!property.length_type) singles.push_back(word);
    at +=
        1 + (property.length_type ? std::min<std::size_t>(parse_count(word).value_or(-1), words.size()) : 0);
  }
  if (at != words.size()) {
    source.fail(line.number(), fmt::format("{} does not have the numbers that the header lists for {}",
                                           line.quoted(), excerpt(element.name)));
  }
  return singles;
}

void read_text_records(WordLines& line, const PlyHeader& header, const PlyElement& vertices,
                       VertexTable& table, const Source& source) {
  for (const PlyElement& element : header.elements) {
    for (Index record = 0; record < element.count && !element.properties.empty(); ++record) {
      if (!line.next("#")) fail_cut_short(element, record, source);
      if (&element == &vertices) table.add(single_words(element, line, source), line.number());
    }
  }
  if (line.next("#\x1A"))
    source.fail(line.number(), line.quoted() + " follows the last record that the header counts");
}

/// Nothing if the bytes end first.
std::optional<double> take_ply_number(std::string_view& bytes, const PlyType& type, std::endian order) {
  if (bytes.size() < type.bytes) return {};
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < type.bytes; ++i)
    bits = bits << 8 | static_cast<unsigned char>(bytes[order == std::endian::big ? i : type.bytes - 1 - i]);
  bytes.remove_prefix(type.bytes);
  if (type.kind == PlyType::floating)
    return type.bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : std::bit_cast<double>(bits);
  if (type.kind == PlyType::without_sign) return static_cast<double>(bits);
  const std::size_t unused = 64 - 8 * type.bytes;
  return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

/// Gives the numbers that belong to no list. False if the bytes end first.
bool take_ply_record(std::string_view& bytes, const PlyElement& element, std::endian order,
                     std::vector<double>& singles) {
  singles.clear();
  for (const PlyProperty& property : element.properties) {
    const std::optional<double> number =
        take_ply_number(bytes, property.length_type.value_or(property.type), order);
    if (!number) return false;
    if (property.length_type) {
      const double size = std::floor(*number) * static_cast<double>(property.type.bytes);
      const bool fits = size >= 0 && size <= static_cast<double>(bytes.size());
      if (!fits) return false;
      bytes.remove_prefix(static_cast<std::size_t>(size));
    } else {
      singles.push_back(*number);
    }
  }
  return true;
}

void read_binary_records(std::string_view bytes, const PlyHeader& header, const PlyElement& vertices,
                         VertexTable& table, const Source& source) {
  std::vector<double> singles;
  for (const PlyElement& element : header.elements) {
    for (Index record = 0; record < element.count && !element.properties.empty(); ++record) {
      if (!take_ply_record(bytes, element, *header.byte_order, singles))
        fail_cut_short(element, record, source);
      if (&element == &vertices) table.add(singles);
    }
  }
  if (!trimmed(bytes).empty()) {
    source.fail(
        "bytes follow the last record; the header is wrong, or the file was changed as if it were text");
  }
}

/// The first byte of the records may itself be a line end, so exactly one is passed.
std::string_view after_header(std::string_view file, std::string_view end_header) {
  Cursor cursor(file.substr(end_header.data() - file.data() + end_header.size()), spaces, 0);
  cursor.skip_padding();
  const bool is_return_alone = file.starts_with("ply\r") && !file.starts_with("ply\r\n");
  if (!cursor.pass('\r') || !is_return_alone) cursor.pass('\n');
  return cursor.rest();
}

}  // namespace

bool is_ply(std::string_view bytes) {
  WordLines line(bytes.substr(0, 1024));
  if (!line.next() || line.words().size() != 1 || !equal_in_any_case(line.words()[0], "ply") || !line.next())
    return false;
  const std::string_view second = line.words()[0];  // "ply" alone may name a table's column.
  return second == "format" || second.starts_with("comment") || second == "obj_info" || second == "element";
}

LoadedArray read_ply(std::string_view bytes, const Source& source) {
  WordLines line(bytes);
  const PlyHeader header = read_ply_header(line, source);
  const auto vertices = std::ranges::find(header.elements, "vertex", &PlyElement::name);
  if (vertices == header.elements.end()) source.fail("this PLY file has no element \"vertex\"");
  Columns columns;
  for (const PlyProperty& property : vertices->properties) {
    if (!property.length_type) columns.names.push_back(property.name);
  }
  columns.count = std::ssize(columns.names);
  if (columns.count == 0) source.fail("its vertices have no coordinates");

  VertexTable table(columns, source);
  if (header.byte_order) {
    read_binary_records(after_header(bytes, line.words()[0]), header, *vertices, table, source);
  } else {
    read_text_records(line, header, *vertices, table, source);
  }
  return table.finish();
}

}  // namespace gpuduel::formats

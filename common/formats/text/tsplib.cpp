// Gerhard Reinelt's TSPLIB 95: lines of "KEYWORD : value", then sections of numbers.
#include "formats/text/tsplib.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "core/count_and_noun.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/table.hpp"

namespace gpuduel::formats {
namespace {

struct Entry {
  std::string_view keyword;
  std::string_view value;

  explicit Entry(const Record& line) {
    const std::string_view text = trimmed(line.text);
    keyword = text.substr(0, text.find_first_of(": \t"));
    value = trimmed(text.substr(keyword.size()));
    if (value.starts_with(':')) value = trimmed(value.substr(1));
  }

  bool is(std::string_view name) const { return equal_in_any_case(keyword, name); }

  bool starts_section() const {
    constexpr std::string_view ending = "_SECTION";
    return value.empty() && keyword.size() > ending.size() &&
           equal_in_any_case(keyword.substr(keyword.size() - ending.size()), ending);
  }
};

/// Reads up to the start of the coordinates, and returns the number of nodes if the file states it.
std::optional<Index> read_specification(RecordReader& reader, Record& line, const Source& source) {
  std::optional<Index> dimension;
  while (reader.next(line)) {
    const Entry entry(line);
    if (entry.is("NODE_COORD_SECTION") || entry.is("DISPLAY_DATA_SECTION")) return dimension;
    if (entry.is("DIMENSION")) {
      dimension = parse_count(entry.value);
      if (!dimension) source.fail(line.line, excerpt(entry.value) + " is not a number of nodes");
    }
    if (!entry.is("EDGE_WEIGHT_TYPE")) continue;
    if (entry.value.ends_with("3D")) source.fail(line.line, "the nodes have three coordinates, not two");
    if (entry.value == "GEO") source.note(line.line, "degrees and minutes are read as plain coordinates");
  }
  source.fail("this TSPLIB file has no NODE_COORD_SECTION, so no coordinates");
}

}  // namespace

bool is_tsplib(std::string_view text) {
  RecordReader reader(text.substr(0, 1 << 16), spaces);
  for (Record line; reader.next(line);) {
    if (line.used_width() == 0) continue;
    const Entry entry(line);
    if (entry.starts_section() || entry.is("EDGE_WEIGHT_TYPE")) return true;
    if (line.text.find(':') == std::string_view::npos) return false;
  }
  return false;
}

LoadedArray read_tsplib(std::string_view text, const Source& source) {
  RecordReader reader(text, spaces);
  Record line;
  const std::optional<Index> dimension = read_specification(reader, line, source);

  const Index section_line = line.line;
  Layout layout{.width = 3, .columns = {.count = 3, .names = {"node", "x", "y"}}};
  std::size_t start = 0;
  Index nodes = 0;
  while (reader.next(line)) {
    if (line.used_width() == 0) continue;
    if (const Entry entry(line); entry.is("EOF") || entry.starts_section()) break;
    if (line.fields.size() != 3 || !parse_count(line.fields[0])) {
      source.fail(line.line, excerpt(line.text) + " is not a node's number followed by x and y");
    }
    const std::size_t offset = line.text.data() - text.data();
    if (nodes++ == 0) {
      start = offset;
      layout.first_line = line.line;
    }
    layout.body = text.substr(start, offset + line.text.size() - start);
  }
  if (dimension && *dimension != nodes) {
    source.fail(section_line, fmt::format("this section has {}, but DIMENSION is {}",
                                          count_and_noun(nodes, "node"), *dimension));
  }

  layout.chosen = Columns{.count = 2, .names = {"x", "y"}}.named_by_caller(source);
  if (layout.chosen.empty()) layout.chosen = {0, 1};
  for (Index& column : layout.chosen) ++column;
  return read_table(layout, source);
}

}  // namespace gpuduel::formats

// Wavefront OBJ: a statement on each line, of which "v x y z" is a vertex. A weight or a colour may follow z.
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/meshes/meshes.hpp"
#include "formats/meshes/vertex_table.hpp"
#include "formats/sparse/word_lines.hpp"
#include "formats/text/ascii.hpp"
#include "formats/text/cell.hpp"

namespace gpuduel::formats {
namespace {

bool is_obj_keyword(std::string_view word) {
  static constexpr std::string_view keywords[] = {
      "v",        "f",        "vt",     "vn",         "vp",        "g",      "o",    "s",    "l",    "p",
      "usemtl",   "mtllib",   "usemap", "maplib",     "mg",        "cstype", "deg",  "bmat", "step", "curv",
      "curv2",    "surf",     "parm",   "trim",       "hole",      "scrv",   "sp",   "end",  "con",  "bevel",
      "c_interp", "d_interp", "lod",    "shadow_obj", "trace_obj", "ctech",  "stech"};
  return std::ranges::find(keywords, word) != std::end(keywords);
}

/// The statements of a file, without comments. A backslash at the end of a line continues one.
class Statements {
 public:
  explicit Statements(std::string_view text) : lines_(text) {}

  bool next() {
    if (!is_ahead_ && !lines_.next("#")) return false;
    is_ahead_ = false;
    line_ = lines_.number();
    words_.clear();
    while (take_line() && lines_.next("#")) {
      // What seemed to continue it may have been the end of a Windows path.
      is_ahead_ = lines_.words().front() == "v";
      if (is_ahead_) break;
    }
    if (words_.empty()) words_.emplace_back("\\");
    return true;
  }

  Index line() const { return line_; }
  const std::vector<std::string_view>& words() const { return words_; }
  std::string quoted() const { return excerpt(fmt::format("{}", fmt::join(words_, " "))); }

  bool has_only_numbers_from(std::size_t first) const {
    return std::all_of(words_.begin() + std::min(first, words_.size()), words_.end(),
                       [](std::string_view word) { return Cell(word).is_number(); });
  }

 private:
  /// True if the statement goes on.
  bool take_line() {
    for (const std::string_view word : lines_.words()) {
      if (word.starts_with('#')) return false;
      words_.push_back(word);
    }
    if (!words_.back().ends_with('\\')) return false;
    words_.back().remove_suffix(1);
    if (words_.back().empty()) words_.pop_back();
    return true;
  }

  WordLines lines_;
  bool is_ahead_ = false;
  Index line_ = 0;
  std::vector<std::string_view> words_;
};

bool is_named_obj(std::string_view name) {
  if (name.ends_with(".gz")) name.remove_suffix(3);
  return name.size() > 4 && equal_in_any_case(name.substr(name.size() - 4), ".obj");
}

/// The words of the first vertex are its columns, as they would be in a table. So x is column 2.
VertexTable table_like(const Statements& vertex, const Source& source) {
  const Index count = std::ssize(vertex.words());
  if (count < 3) source.fail(vertex.line(), vertex.quoted() + " is not a vertex \"v x y z\"");
  std::vector<std::string> names{"", "x", "y", "z"};
  names.resize(count);
  VertexTable table({.count = count, .names = names}, source);
  if (std::ranges::count(table.chosen(), 0) > 0)
    source.fail(
        "column 1 of an OBJ file is the letter v; x, y and z have those names, and the numbers 2 to 4");
  return table;
}

}  // namespace

bool is_obj(std::string_view text, const Source& source) {
  // A table may have such letters among its labels, so without the name every line must be a statement.
  const bool is_named = is_named_obj(source.name());
  bool has_vertex = false;
  const std::string_view start = text.substr(0, 1 << 16);
  for (Statements statement(start.size() < text.size() ? start.substr(0, start.find_last_of("\r\n")) : start);
       statement.next();) {
    const std::vector<std::string_view>& words = statement.words();
    if (is_obj_keyword(words.front()) == is_named) return is_named;
    has_vertex =
        has_vertex || (words.front() == "v" && words.size() >= 4 && statement.has_only_numbers_from(1));
  }
  return has_vertex;
}

LoadedArray read_obj(std::string_view text, const Source& source) {
  std::optional<VertexTable> table;
  std::size_t least_words = 0;
  bool is_flat = false;
  bool has_met_unknown = false;
  for (Statements statement(text); statement.next();) {
    const std::vector<std::string_view>& words = statement.words();
    if (words.front() != "v") {
      if (has_met_unknown || is_obj_keyword(words.front())) continue;
      source.note(statement.line(), statement.quoted() + " is no OBJ statement; such lines are skipped");
      has_met_unknown = true;
      continue;
    }
    if (!table) {
      table.emplace(table_like(statement, source));
      is_flat = words.size() == 3;
      least_words = std::max<std::size_t>(is_flat ? 3 : 4, std::ranges::max(table->chosen()) + 1);
    }
    if (words.size() < least_words || (is_flat && words.size() > 3)) {
      source.fail(statement.line(), fmt::format("{} has {} numbers than the first vertex", statement.quoted(),
                                                words.size() < least_words ? "fewer" : "more"));
    }
    if (!statement.has_only_numbers_from(4))
      source.fail(statement.line(), statement.quoted() + " has more than numbers after the v");
    table->add(words, statement.line());
  }
  if (!table) source.fail("this OBJ file has no vertices, which are lines \"v x y z\"");
  return table->finish();
}

}  // namespace gpuduel::formats

#include "formats/sparse/edge_list.hpp"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "formats/arrays/decode.hpp"
#include "formats/sparse/word_lines.hpp"
#include "sparse/edges.hpp"

namespace gpuduel::formats {
namespace {

/// Reads the comments at the top, as SNAP and KONECT write them, and turns KONECT's % into the # that tables
/// know. Returns the line that calls the graph undirected, or 0.
Index read_top_comments(std::string& text, const Source& source) {
  Index undirected_line = 0;
  for (WordLines lines(text); !text.empty() && (text[0] == '#' || text[0] == '%') && lines.next();) {
    const std::vector<std::string_view>& words = lines.words();
    if (!words[0].starts_with('#') && !words[0].starts_with('%')) break;
    const std::string_view kind = words[0] == "%" && words.size() > 1 ? words[1] : "";
    if (kind == "bip")
      source.fail(lines.number(), "the graph is bipartite, so one id means another node in each column");
    const auto says_undirected = [](std::string_view word) { return equal_in_any_case(word, "undirected"); };
    if (kind == "sym" || std::ranges::any_of(words, says_undirected)) undirected_line = lines.number();
    text[words[0].data() - text.data()] = '#';
  }
  return undirected_line;
}

struct Numbering {
  /// Rising.
  std::vector<std::int64_t> ids;
  /// For each end of each edge, its place in `ids`.
  std::vector<std::int32_t> nodes;
};

Numbering numbered_by_sorting(const Array<std::int64_t>& ends) {
  Numbering result{.ids = ends.to_vector()};
  std::ranges::sort(result.ids);
  result.ids.erase(std::ranges::unique(result.ids).begin(), result.ids.end());
  result.ids.shrink_to_fit();
  result.nodes.reserve(ends.size());
  for (const std::int64_t id : ends)
    result.nodes.push_back(
        static_cast<std::int32_t>(std::ranges::lower_bound(result.ids, id) - result.ids.begin()));
  return result;
}

/// Most files have small ids, and a table with a place for each is many times as fast as sorting.
Numbering numbered(const Array<std::int64_t>& ends) {
  const Index limit = 2 * ends.size();
  if (std::ranges::any_of(ends, [&](std::int64_t id) { return id < 0 || id >= limit; }) || limit == 0)
    return numbered_by_sorting(ends);
  std::vector<std::int32_t> node_of(std::ranges::max(ends) + 1, -1);
  for (const std::int64_t id : ends) node_of[id] = 0;
  Numbering result;
  for (Index id = 0; id < std::ssize(node_of); ++id) {
    if (node_of[id] < 0) continue;
    node_of[id] = static_cast<std::int32_t>(result.ids.size());
    result.ids.push_back(id);
  }
  result.nodes.reserve(ends.size());
  for (const std::int64_t id : ends) result.nodes.push_back(node_of[id]);
  return result;
}

void require_two_columns(const LoadedArray& table, const Source& source) {
  const Index columns = table.array.columns();
  if (columns == 2) return;
  std::string advice;
  if (columns > 2) {
    advice = table.column_names.empty() ? "; --columns 1,2 chooses them and leaves out any weights"
                                        : fmt::format("; choose from {} with --columns", table.column_labels);
    if (table.array.rows() == columns) advice += ". If it is a whole matrix, save it as Matrix Market";
    if (table.array.rows() == 2) advice += ". If each column is an edge, transpose it";
  }
  source.fail(fmt::format("an edge list has 2 columns of whole numbers, and this has {}{}", columns, advice));
}

/// Columns of text are left out, so in "source,target,weight" with named sources two columns remain.
void refuse_weights_as_nodes(const LoadedArray& table, const Source& source) {
  for (const std::string& name : table.column_names) {
    for (const std::string_view word :
         {"weight", "value", "count", "rating", "length", "distance", "cost", "time", "timestamp", "year"}) {
      if (!equal_in_any_case(name, word)) continue;
      source.fail(fmt::format(
          "the column {} would be read as nodes, which must be whole numbers and not names; if that is "
          "meant, give --columns",
          excerpt(name)));
    }
  }
}

/// As "4 3" does above three edges between nodes up to 4.
bool starts_with_counts(const Array<std::int64_t>& ends) {
  return ends.rows() > 2 && ends[1] == ends.rows() - 1 &&
         std::ranges::max(ends.values().subspan(2)) <= ends[0];
}

LoadedArray read_edge_table(std::string bytes, const Source& source) {
  ReadOptions options = source.options();
  options.form = Form::table;
  options.type = ElementType::i64;
  try {
    return decode(bytes, {source.name(), options});
  } catch (const InputError&) {
    // If a fraction stopped it, a third column of weights is the cause worth naming.
    options.type = ElementType::f64;
    options.on_note = nullptr;
    require_two_columns(decode(std::move(bytes), {source.name(), options}), source);
    throw;
  }
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return equal_in_any_case(name.substr(0, word.size()), word); });
}

/// As "target,source" does.
bool names_the_target_first(const std::vector<std::string>& names) {
  return names.size() == 2 && starts_with_any(names[0], {"target", "to", "dst", "dest"}) &&
         starts_with_any(names[1], {"source", "from", "src", "origin"});
}

}  // namespace

LoadedMatrix read_edge_list(std::string bytes, const Source& source) {
  const Index undirected_line = read_top_comments(bytes, source);
  const LoadedArray table = read_edge_table(std::move(bytes), source);
  require_two_columns(table, source);
  if (source.options().columns.empty()) refuse_weights_as_nodes(table, source);
  if (starts_with_counts(table.array.as<std::int64_t>()))
    source.note("the first row is read as an edge; if it counts the nodes and the edges, remove it");
  Numbering numbering = numbered(table.array.as<std::int64_t>());
  const Index edges = table.array.rows();
  const Index from = source.options().columns.empty() && names_the_target_first(table.column_names) ? 1 : 0;
  if (from == 1) source.note("by their names, edges lead from the second column to the first");
  const auto list_edges = [&](Index edge, const auto& add) {
    add(numbering.nodes[2 * edge + from], numbering.nodes[2 * edge + 1 - from]);
  };
  const SparseMatrix graph =
      sparse::build_graph({std::ssize(numbering.ids), edges, static_cast<double>(edges)}, list_edges);
  if (undirected_line != 0 && !graph.is_symmetric()) {
    source.note(undirected_line,
                "calls the graph undirected, but some edges are listed one way only; for bfs "
                "and pagerank, --undirected adds their reverses");
  }
  const std::string how = table.header_remark.empty() ? "" : ", " + table.header_remark;
  return {graph.with_ids(std::move(numbering.ids)),
          table.column_labels.empty() ? "an edge list"
                                      : fmt::format("an edge list, {}{}", table.column_labels, how)};
}

}  // namespace gpuduel::formats

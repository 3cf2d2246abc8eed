// The formats of the DIMACS challenges: "p edge N M" with undirected "e u v" lines for colouring and cliques,
// and "p sp N M" with directed "a u v length" lines for roads.
#include "formats/sparse/dimacs.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/count_and_noun.hpp"
#include "formats/sparse/word_lines.hpp"
#include "sparse/edges.hpp"

namespace gpuduel::formats {
namespace {

/// Only the start is searched, since a table may be one long line.
std::vector<std::string_view> first_dimacs_words(std::string_view text) {
  WordLines lines(text.substr(0, 1 << 18));
  lines.next("c");
  return lines.words();
}

}  // namespace

bool is_dimacs(std::string_view text) {
  constexpr std::array<std::string_view, 8> problems{"edge", "edges", "col", "sp",
                                                     "cnf",  "max",   "min", "asn"};
  const std::vector<std::string_view> words = first_dimacs_words(text);
  return words.size() >= 3 && words[0] == "p" && std::ranges::count(problems, words[1]) > 0 &&
         is_digit(words[2][0]);
}

bool starts_with_dimacs_edge(std::string_view text) {
  const std::vector<std::string_view> words = first_dimacs_words(text);
  return words.size() >= 3 && words[0] == "e" && parse_count(words[1]) && parse_count(words[2]);
}

LoadedMatrix read_dimacs(std::string_view text, const Source& source) {
  WordLines lines(text);
  lines.next("c");
  const std::vector<std::string_view>& words = lines.words();
  const bool is_directed = words.size() > 1 && words[1] == "sp";
  if (words.size() < 3 || words.size() > 4 || words[0] != "p" ||
      !(is_directed || words[1] == "col" || words[1].starts_with("edge"))) {
    source.fail(lines.number(), lines.quoted() + R"( is not "p edge NODES EDGES" or "p sp NODES ARCS", with )"
                                                 "which a DIMACS graph starts");
  }
  const Index nodes = lines.count(2, "nodes", source);
  const Index problem_line = lines.number();
  const Index claimed = words.size() == 4 ? parse_count(words[3]).value_or(0) : 0;

  const std::string_view letter = is_directed ? "a" : "e";
  std::vector<std::pair<std::int32_t, std::int32_t>> edges;
  bool has_weights = false;
  while (lines.next("c")) {
    const bool is_node_weight = words[0] == "n" && words.size() == 3;
    if (!is_node_weight && (words[0] != letter || words.size() < 3 || words.size() > 4))
      source.fail(lines.number(), fmt::format("{} is not an edge, as \"{} 1 2\" is", lines.quoted(), letter));
    if (!has_weights && (is_node_weight || words.size() == 4)) {
      has_weights = true;
      source.note(lines.number(), "weights are left out, and each edge counts as 1");
    }
    if (is_node_weight) continue;
    const std::int32_t from = lines.position(1, "node", nodes, source);
    edges.emplace_back(from, lines.position(2, "node", nodes, source));
  }

  // Files differ on whether the number of edges counts each once or twice, so it is never an error.
  if (const Index found = std::ssize(edges); found < claimed && 2 * found != claimed)
    source.note(problem_line, fmt::format("counts {}, but the file has {}; it may be cut short",
                                          count_and_noun(claimed, "edge"), found));

  sparse::GraphPlan plan{nodes, std::ssize(edges), static_cast<double>(edges.size() * (is_directed ? 1 : 2))};
  if (!is_directed) plan.is_symmetric = true;
  const auto list_edges = [&](Index edge, const auto& add) {
    add(edges[edge].first, edges[edge].second);
    if (!is_directed) add(edges[edge].second, edges[edge].first);
  };
  return {sparse::build_graph(plan, list_edges), is_directed ? "DIMACS, directed" : "DIMACS, undirected"};
}

}  // namespace gpuduel::formats

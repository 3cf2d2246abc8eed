#include "sparse/patterns.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/words.hpp"
#include "sparse/edges.hpp"

namespace gpuduel::sparse {
namespace {

enum class GraphPattern { uniform, rmat, grid, path, star, isolated, directed };

constexpr std::uint64_t edge_seed = 1;

struct Edge {
  Index from = 0;
  Index to = 0;
};

Edge uniform_edge(Index nodes, Index draw) {
  const std::uint64_t bits = random_bits(edge_seed, draw);
  const auto node_from = [nodes](std::uint64_t word) { return static_cast<Index>(word * nodes >> 32); };
  return {node_from(bits >> 32), node_from(bits & 0xffffffffU)};
}

/// R-MAT (Chakrabarti, Zhan and Faloutsos, 2004) picks one quarter of the matrix after another, with the
/// chances 0.57, 0.19, 0.19 and 0.05. Low nodes become hubs.
Edge rmat_edge(Index nodes, Index draw) {
  constexpr auto limit = [](double chance) { return static_cast<std::uint16_t>(chance * 65536); };
  const auto levels = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(nodes - 1)));
  Edge edge;
  std::uint64_t bits = 0;
  for (int level = 0; level < levels; ++level) {
    bits = level % 4 == 0 ? random_bits(edge_seed, 8 * draw + level / 4) : bits >> 16;
    const auto pick = static_cast<std::uint16_t>(bits);
    const Index quarter =
        Index{pick >= limit(0.57)} + Index{pick >= limit(0.76)} + Index{pick >= limit(0.95)};
    edge = {2 * edge.from + (quarter >> 1), 2 * edge.to + (quarter & 1)};
  }
  // Unless the size is a power of two, some nodes lie past the end.
  const auto wrapped = [nodes](Index node) { return node < nodes ? node : node - nodes; };
  return {wrapped(edge.from), wrapped(edge.to)};
}

/// `edge_at(nodes, number)` gives each of `count` edges.
template <class EdgeAt>
SparseMatrix mirrored(Index nodes, Index count, const EdgeAt& edge_at) {
  return build_graph({nodes, count, 2 * static_cast<double>(count), true},
                     [&](Index number, const auto& add) {
                       const Edge edge = edge_at(nodes, number);
                       add(edge.from, edge.to);
                       add(edge.to, edge.from);
                     });
}

/// Each node is joined to itself and to its four neighbours. The last row may be short.
SparseMatrix five_point_grid(Index nodes, Index width) {
  return build_graph({nodes, nodes, 5 * static_cast<double>(nodes), true}, [&](Index node, const auto& add) {
    if (node >= width) add(node, node - width);
    if (node % width > 0) add(node, node - 1);
    add(node, node);
    if ((node + 1) % width > 0 && node + 1 < nodes) add(node, node + 1);
    if (node + width < nodes) add(node, node + width);
  });
}

}  // namespace

std::vector<std::string> graph_patterns() {
  return {"uniform", "rmat", "grid", "path", "star", "isolated", "directed"};
}

SparseMatrix generate_graph(const Recipe& recipe, std::optional<std::int32_t> degree) {
  const Index nodes = recipe.length();
  require_countable(static_cast<double>(nodes), "rows");
  const Index draws = nodes * degree.value_or(16);
  const Index links = std::max<Index>(nodes - 1, 0);
  using enum GraphPattern;
  switch (static_cast<GraphPattern>(position_of(recipe.pattern, graph_patterns()))) {
    case uniform: return mirrored(nodes, draws, uniform_edge);
    case rmat: return mirrored(nodes, draws, rmat_edge);
    case path: return mirrored(nodes, links, [](Index, Index node) { return Edge{node, node + 1}; });
    case star: return mirrored(nodes, links, [](Index, Index node) { return Edge{0, node + 1}; });
    case isolated: return build_graph({.nodes = nodes, .is_symmetric = true}, [](Index, const auto&) {});
    case grid:
      return five_point_grid(
          nodes, recipe.size.size() == 2 ? recipe.size.front() : std::llround(std::ceil(std::sqrt(nodes))));
    case directed: break;
  }
  return build_graph({.nodes = nodes, .items = draws, .most_edges = static_cast<double>(draws)},
                     [&](Index draw, const auto& add) {
                       const Edge edge = rmat_edge(nodes, draw);
                       add(edge.from, edge.to);
                     });
}

}  // namespace gpuduel::sparse

#include <gpuduel/sparse_matrix.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <utility>

#include "sparse/matrix.hpp"
#include "sparse/patterns.hpp"
#include "sparse/pictures.hpp"
#include "support/graphs.hpp"

namespace gpuduel::testing {
namespace {

using Edges = std::vector<std::pair<Index, Index>>;

Edges edges_of(const SparseMatrix& graph) {
  Edges edges;
  for (Index from = 0; from < graph.rows(); ++from) {
    for (const Index to : graph.row(from)) edges.emplace_back(from, to);
  }
  return edges;
}

SparseMatrix generated(std::vector<Index> size, const std::string& pattern, std::uint64_t seed = 1) {
  return sparse::generate_graph({.size = std::move(size), .pattern = pattern, .seed = seed}, {});
}

TEST_CASE("entries are sorted, and duplicates are added in double", "[sparse]") {
  const SparseMatrix matrix = graph_of(3, {{2, 1, 0x1p24}, {0, 2, 0}, {2, 1, 1}, {2, 0, 5}, {2, 1, 1}});
  CHECK(matrix.starts().to_vector() == Whole{0, 1, 1, 3});
  CHECK(matrix.indices().to_vector() == Whole{2, 0, 1});
  CHECK(matrix.values().to_vector() == std::vector<float>{0, 5, 0x1p24F + 2});
}

TEST_CASE("arrays that are no matrix are refused", "[sparse]") {
  CHECK_THROWS_WITH(SparseMatrix(2, {}, {}), contains("starts"));
  CHECK_THROWS_WITH(SparseMatrix(2, {0, 3}, {0, 1}), contains("starts"));
  CHECK_THROWS_WITH(SparseMatrix(2, {0, 9, 2}, {0, 1}), contains("starts"));
  CHECK_THROWS_WITH(SparseMatrix(2, {0, 2}, {1, 1}), contains("must rise"));
  CHECK_THROWS_WITH(SparseMatrix(2, {0, 2}, {0, 2}), contains("the column 2"));
  CHECK_THROWS_WITH(SparseMatrix(2, {0, 2}, {0, 1}, {1.5F}),
                    Catch::Matchers::EndsWith("2 indices, but 1 value"));
  CHECK_THROWS_WITH(graph_of(2, {{0, 2}}), contains("(0, 2) is outside"));
  CHECK_THROWS_WITH(graph_of(2, {}).with_ids({1}), contains("ids"));
  CHECK_THROWS_WITH(SparseMatrix::from_entries(1, 2, {}).reversed(), contains("square"));
}

TEST_CASE("derived graphs have the right edges, keep the ids and are made once", "[sparse]") {
  const SparseMatrix graph = graph_of(3, {{0, 1, 7}, {1, 1, 7}, {2, 0, 7}}).with_ids({4, 5, 6});
  CHECK(edges_of(graph.reversed()) == Edges{{0, 2}, {1, 0}, {1, 1}});
  CHECK(edges_of(graph.undirected()) == Edges{{0, 1}, {0, 2}, {1, 0}, {1, 1}, {2, 0}});
  CHECK(edges_of(graph.without_self_loops()) == Edges{{0, 1}, {2, 0}});
  CHECK_FALSE(graph.is_symmetric());
  CHECK(graph.undirected().without_self_loops().is_symmetric());
  CHECK(graph.undirected().without_self_loops().ids()[2] == 6);
  CHECK(graph.reversed().indices().begin() == graph.reversed().indices().begin());
  CHECK(graph_of(1, {{0, 0, 7}}).reversed().values()[0] == 1);
}

TEST_CASE("a job's view of a matrix has no values", "[sparse]") {
  const SparseMatrix form = sparse::form_of(graph_of(3, {{0, 1}, {2, 0}}));
  CHECK(form.reversed().entries() == 2);
  CHECK(form.values().size() == 2);
  CHECK_THROWS_AS(form.starts().values(), std::logic_error);
  CHECK(sparse::have_one_form(form, graph_of(3, {{1, 1}, {1, 2}})));
  CHECK_FALSE(sparse::have_one_form(form, graph_of(3, {{0, 1}, {1, 0}})));
}

TEST_CASE("every pattern is valid, and the same for every seed", "[sparse]") {
  for (const std::string& pattern : sparse::graph_patterns()) {
    for (const Index nodes : {0, 1, 2, 7, 3000}) {
      INFO(pattern << " " << nodes);
      const SparseMatrix graph = generated({nodes}, pattern);
      const SparseMatrix checked(nodes, graph.starts(), graph.indices());
      CHECK(graph.rows() == nodes);
      CHECK(checked.is_symmetric() == graph.is_symmetric());
      CHECK(std::ranges::equal(generated({nodes}, pattern, 2).indices(), graph.indices()));
    }
  }
  CHECK(generated({4, 3}, "grid").entries() == 12 + 2 * 17);
  CHECK(edges_of(generated({3}, "star")) == Edges{{0, 1}, {0, 2}, {1, 0}, {2, 0}});
  CHECK(edges_of(generated({3}, "path")) == Edges{{0, 1}, {1, 0}, {1, 2}, {2, 1}});
  CHECK_FALSE(generated({100}, "directed").is_symmetric());
  CHECK(generated({4096}, "rmat").row(0).size() > 20 * generated({4096}, "uniform").row(0).size());
}

TEST_CASE("a graph that is built on several threads loses no edge", "[sparse]") {
  const SparseMatrix graph = generated({1 << 16}, "directed");
  const SparseMatrix back = graph.reversed().reversed();
  CHECK(std::ranges::equal(back.starts(), graph.starts()));
  CHECK(std::ranges::equal(back.indices(), graph.indices()));
}

TEST_CASE("a graph that cannot fit is refused before it is drawn", "[sparse]") {
  CHECK_THROWS_WITH(generated({Index{1} << 31}, "isolated"), contains("2147483647 rows"));
  CHECK_THROWS_WITH(generated({Index{1} << 28}, "rmat"), contains("2147483647 entries"));
}

TEST_CASE("pictures show where the entries are, and how large the levels", "[sparse]") {
  constexpr Colour white{255, 255, 255};
  const Picture pattern = sparse::draw_pattern(graph_of(2, {{0, 1}}), Array<float>{1, 0}, "rank");
  CHECK(pattern.at(500, 100) != white);
  CHECK(pattern.at(100, 500) == white);
  CHECK(pattern.at(pattern.width() - 1, 100) != pattern.at(pattern.width() - 1, 500));
  CHECK(sparse::draw_pattern(
            generated({5000}, "path"), [](Index) { return Colour{}; }, "")
            .at(639, 639) != white);
  CHECK(sparse::draw_pattern(SparseMatrix(), Array<float>(), "").at(0, 0) == white);

  const Picture bars = sparse::draw_bars({1, 1000}, "level", "nodes");
  CHECK(bars.at(100, 100) == white);
  CHECK(bars.at(500, 100) == bars.at(100, 319));
  CHECK(bars.at(500, 100) != white);
}

}  // namespace
}  // namespace gpuduel::testing

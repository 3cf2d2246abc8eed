#include <gpuduel/algorithms/bfs.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>

#include "support/graphs.hpp"

namespace gpuduel {
namespace {

using testing::graph_of;
using testing::Whole;

/// Node 5 is found from 4 first, but 3 is lower.
SparseMatrix two_routes() { return graph_of(7, {{0, 1}, {1, 4}, {4, 5}, {0, 2}, {2, 3}, {3, 5}, {6, 0}}); }

GPUDUEL_VARIANT_TEST(Bfs, "the lowest parent wins, and edges lead one way", "") {
  const Bfs::Output output = variant.run({.graph = two_routes().with_ids({2, 3, 5, 7, 11, 13, 17})});
  CHECK(output.levels.to_vector() == Whole{0, 1, 1, 2, 2, 3, -1});
  CHECK(output.parents.to_vector() == Whole{0, 0, 0, 2, 1, 3, -1});
  CHECK(output.ids[6] == 17);
}

GPUDUEL_VARIANT_TEST(Bfs, "a source with no out-edges reaches others only if edges are undirected", "") {
  CHECK(variant.run({.graph = two_routes(), .source = 5}).parents.to_vector() ==
        Whole{-1, -1, -1, -1, -1, 5, -1});
  const Bfs::Output output = variant.run({.graph = two_routes(), .source = 5, .undirected = true});
  CHECK(output.levels.to_vector() == Whole{3, 2, 2, 1, 1, 0, 4});
  CHECK(output.parents.to_vector() == Whole{1, 4, 3, 5, 5, 5, 0});
}

GPUDUEL_VARIANT_TEST(Bfs, "a hub finds its only reached in-neighbour at the end of a long list", "") {
  constexpr std::int32_t nodes = 70'001;
  const Bfs::Output output = variant.run({.graph = testing::inward_star(nodes), .source = nodes - 1});
  CHECK(output.parents[0] == nodes - 1);
  CHECK(std::ranges::count(output.levels, -1) == nodes - 2);
}

GPUDUEL_VARIANT_TEST(Bfs, "published graphs", "") {
  struct Known {
    const char* file;
    Index nodes, edges, reached, last_level, sum_of_levels, sum_of_parents;
  };
  for (const Known& known : {Known{"jagmesh7.mtx", 1138, 7450, 1138, 54, 31836, 615857},
                             Known{"zenios.mtx", 2873, 27191, 1, 0, 0, 0},
                             Known{"as20graph.txt", 6474, 26467, 6474, 6, 15701, 5834228},
                             Known{"miles250.col", 128, 774, 92, 11, 541, 4727}}) {
    INFO(known.file);
    const SparseMatrix graph = testing::published(known.file);
    CHECK(graph.rows() == known.nodes);
    CHECK(graph.entries() == known.edges);
    const Bfs::Output output = variant.run({.graph = graph});
    CHECK(known.nodes - std::ranges::count(output.levels, -1) == known.reached);
    CHECK(std::ranges::max(output.levels) == known.last_level);
    CHECK(testing::total_of(output.levels) == known.sum_of_levels);
    CHECK(testing::total_of(output.parents) == known.sum_of_parents);
  }
}

}  // namespace
}  // namespace gpuduel

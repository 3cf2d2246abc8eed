#include <gpuduel/algorithms/colour.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <numeric>

#include "support/graphs.hpp"

namespace gpuduel {
namespace {

using testing::graph_of;
using testing::Whole;

GPUDUEL_VARIANT_TEST(Colouring, "a ring of five, whatever its directions and self-loops", "") {
  for (const SparseMatrix& ring :
       {graph_of(5, {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0}}),
        graph_of(5, {{1, 0}, {0, 1}, {2, 1}, {2, 3}, {4, 3}, {0, 4}, {0, 0}, {3, 3}})}) {
    const Colouring::Output output = variant.run({.graph = ring.with_ids({1, 2, 3, 4, 9})});
    CHECK(output.colours.to_vector() == Whole{2, 1, 0, 1, 0});
    CHECK(output.count == 3);
    CHECK(output.ids[4] == 9);
  }
}

GPUDUEL_VARIANT_TEST(Colouring, "nodes that are all joined take a colour each", "") {
  // More colours than a word has bits, with and without hubs.
  const std::int32_t nodes = GENERATE(41, 128, 129);
  std::vector<SparseMatrix::Entry> edges;
  for (std::int32_t from = 0; from < nodes; ++from) {
    for (std::int32_t to = 0; to < from; ++to) edges.push_back({from, to});
  }
  const Colouring::Output output = variant.run({.graph = graph_of(nodes, edges)});
  CHECK(output.count == nodes);
  Whole each_once(nodes);
  std::iota(each_once.begin(), each_once.end(), 0);
  CHECK(std::ranges::is_permutation(output.colours, each_once));
}

GPUDUEL_VARIANT_TEST(Colouring, "a hub chooses first, and isolated nodes share a colour", "") {
  CHECK(variant.run({.graph = graph_of(5, {{0, 3}, {1, 3}, {2, 3}})}).colours.to_vector() ==
        Whole{1, 1, 1, 0, 0});
  CHECK(variant.run({.graph = graph_of(3, {{1, 1}})}).count == 1);
}

GPUDUEL_VARIANT_TEST(Colouring, "published graphs", "") {
  struct Known {
    const char* file;
    int count, sum, random_count, random_sum;
  };
  for (const Known& known :
       {Known{"jagmesh7.mtx", 6, 1856, 6, 1914}, Known{"zenios.mtx", 19, 6725, 25, 7810},
        Known{"as20graph.txt", 11, 5007, 14, 2116}, Known{"miles250.col", 8, 252, 10, 256}}) {
    INFO(known.file);
    const SparseMatrix graph = testing::published(known.file);
    const Colouring::Output by_degree = variant.run({.graph = graph});
    CHECK(by_degree.count == known.count);
    CHECK(testing::total_of(by_degree.colours) == known.sum);
    const Colouring::Output at_random = variant.run({.graph = graph, .order = Colouring::Order::random});
    CHECK(at_random.count == known.random_count);
    CHECK(testing::total_of(at_random.colours) == known.random_sum);
  }
}

}  // namespace
}  // namespace gpuduel

#include <gpuduel/algorithms/pagerank.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>

#include "support/graphs.hpp"

namespace gpuduel {
namespace {

using Floats = std::vector<float>;
using testing::graph_of;

GPUDUEL_VARIANT_TEST(PageRank, "a chain whose last node has no edge", "") {
  const PageRank::Output output = variant.run({.graph = graph_of(3, {{0, 1}, {1, 2}}).with_ids({5, 7, 9})});
  CHECK(output.ranks.to_vector() == Floats{0.184416875F, 0.341171026F, 0.474412143F});
  CHECK(output.iterations == 20);
  CHECK(output.ids.to_vector() == std::vector<std::int64_t>{5, 7, 9});
}

GPUDUEL_VARIANT_TEST(PageRank, "values do not count, and a stored zero is an edge", "") {
  const PageRank::Output output = variant.run({.graph = graph_of(3, {{0, 1, 0}, {1, 2, -9}, {1, 2, 4}})});
  CHECK(output.ranks.to_vector() == Floats{0.184416875F, 0.341171026F, 0.474412143F});
}

GPUDUEL_VARIANT_TEST(PageRank, "isolated nodes keep equal ranks", "") {
  const PageRank::Output output = variant.run({.graph = graph_of(4, {}), .damping = 0.5});
  CHECK(output.ranks.to_vector() == Floats(4, 0.25));
  CHECK(output.iterations == 1);
}

GPUDUEL_VARIANT_TEST(PageRank, "the limit on iterations holds, and edges can be taken both ways", "") {
  const SparseMatrix star = testing::inward_star(4);
  const PageRank::Output inward = variant.run({.graph = star, .damping = 1, .iterations = 1});
  CHECK(inward.ranks.to_vector() == Floats{0.8125, 0.0625, 0.0625, 0.0625});
  CHECK(inward.iterations == 1);
  CHECK(variant.run({.graph = star, .damping = 1, .iterations = 1, .undirected = true}).ranks[0] == 0.75F);
}

GPUDUEL_VARIANT_TEST(PageRank, "published graphs", "") {
  struct Known {
    const char* file;
    Index top_node;
    float rank;
    int iterations;
  };
  for (const Known& known :
       {Known{"jagmesh7.mtx", 511, 0.00100614165F, 34}, Known{"zenios.mtx", 300, 0.00049464195F, 39},
        Known{"as20graph.txt", 172, 0.0496689007F, 50}, Known{"miles250.col", 4, 0.0152960708F, 64}}) {
    INFO(known.file);
    const PageRank::Output output = variant.run({.graph = testing::published(known.file)});
    CHECK(std::ranges::max_element(output.ranks) - output.ranks.begin() == known.top_node);
    CHECK(output.ranks[known.top_node] == known.rank);
    CHECK(output.iterations == known.iterations);
    CHECK(output.ids[known.top_node] == (known.top_node == 172 ? 701 : known.top_node + 1));
  }
}

TEST_CASE("pagerank warns when the limit ends it", "[pagerank]") {
  const Algorithm pagerank = PageRank::contract();
  const auto warnings = [&](std::int32_t iterations, float tolerance) {
    const PageRank::Input input{
        .graph = graph_of(3, {{0, 1}, {1, 2}}), .tolerance = tolerance, .iterations = iterations};
    return pagerank.warnings(input, pagerank.run_reference(input)).size();
  };
  CHECK(warnings(5, 1e-6F) == 1);
  CHECK(warnings(21, 1e-6F) == 0);
  CHECK(warnings(5, 0) == 0);
}

}  // namespace
}  // namespace gpuduel

#include <gpuduel/algorithms/bfs.hpp>
#include <gpuduel/algorithms/list_rank.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <numeric>

#include "support/graphs.hpp"

namespace gpuduel {
namespace {

using testing::Whole;

GPUDUEL_VARIANT_TEST(ListRank, "a tree, a cycle with a tail, and a node that is its own root", "") {
  const ListRank::Output output = variant.run({{2, -1, 1, 2, 5, 4, 4, 7}});
  CHECK(output.ranks.to_vector() == Whole{2, 0, 1, 2, -1, -1, -1, 0});
  CHECK(output.roots.to_vector() == Whole{1, 1, 1, 1, -1, -1, -1, 7});
}

GPUDUEL_VARIANT_TEST(ListRank, "a ring is no root, even if jumps bring each node back to itself", "") {
  Whole links(256);
  std::iota(links.begin(), links.end(), 1);
  links.back() = 0;
  const ListRank::Output output = variant.run({links});
  CHECK(output.ranks.to_vector() == Whole(256, -1));
  CHECK(output.roots.to_vector() == Whole(256, -1));
}

GPUDUEL_VARIANT_TEST(ListRank, "thousands of nodes may link to one", "") {
  Whole links(5000, 1);
  links[1] = 0;
  links[0] = -1;
  const ListRank::Output output = variant.run({links});
  CHECK(std::ranges::count(output.ranks, 2) == 4998);
  CHECK(output.roots.to_vector() == Whole(5000, 0));
}

GPUDUEL_VARIANT_TEST(ListRank, "the ranks of a search's parents are its levels", "") {
  if (std::ranges::count(testing::registry().algorithms(), Bfs::name, &Algorithm::name) == 0)
    testing::skip("this build has no bfs");
  for (const char* const file : {"jagmesh7.mtx", "zenios.mtx", "as20graph.txt", "miles250.col"}) {
    INFO(file);
    const Bfs::Output search = testing::backend("cpu").run<Bfs>({.graph = testing::published(file)});
    // A node that was not reached is a root of its own.
    Whole levels = search.levels.to_vector();
    std::ranges::replace(levels, -1, 0);
    CHECK(variant.run({search.parents}).ranks.to_vector() == levels);
  }
}

TEST_CASE("list-rank refuses a link to nowhere", "[list-rank]") {
  const Algorithm list_rank = ListRank::contract();
  CHECK_THROWS_WITH(list_rank.require_valid(ListRank::Input{{1, 3, 0}}),
                    testing::contains("row 1: the link 3"));
  CHECK_THROWS_WITH(list_rank.require_valid(ListRank::Input{{-2, 0}}),
                    testing::contains("row 0: the link -2"));
}

TEST_CASE("list-rank's patterns are what their names say", "[list-rank]") {
  const Algorithm list_rank = ListRank::contract();
  const auto ranks = [&](const char* pattern) {
    const std::any input = list_rank.make_input({.size = "5000", .pattern = pattern});
    return std::any_cast<ListRank::Output>(list_rank.run_reference(input)).ranks;
  };
  CHECK(ranks("path")[0] == 4999);
  CHECK(std::ranges::max(ranks("shuffled")) == 4999);
  CHECK(std::ranges::count(ranks("forest"), 0) > 1);
  CHECK(std::ranges::count(ranks("forest"), -1) == 0);
  CHECK(std::ranges::count(ranks("cycles"), -1) == 2500);
}

}  // namespace
}  // namespace gpuduel

// Inputs that are made for the seams of the sparse algorithms' tuned shaders, which generated ones seldom
// reach.
#include <gpuduel/algorithms/bfs.hpp>
#include <gpuduel/algorithms/colour.hpp>
#include <gpuduel/algorithms/list_rank.hpp>
#include <gpuduel/algorithms/spmv.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace gpuduel {
namespace {

/// Checks the output against the reference, and returns the shaders in the order of their passes.
template <class A>
std::vector<std::string> checked_passes(const typename A::Input& input, const char* variant = "tuned") {
  Run run = testing::backend("gl").prepare<A>(input, variant);
  run.upload(input);
  std::vector<std::string> passes;
  run.observe([&](const Dispatch& pass) { passes.emplace_back(pass.program); });
  run.compute();
  CHECK(check<A>(input, run.download<A>()).ok());
  return passes;
}

GPUDUEL_TEST("gl adds rows that end just before, at and after each size of piece", "[gl][spmv]") {
  constexpr Index columns = 70'000;
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::uniform_real_distribution<double> value(-1, 1);
  std::vector<SparseMatrix::Entry> entries;
  std::int32_t rows = 0;
  const auto add_row = [&](int length) {
    for (std::int32_t column = 0; column < length; ++column) entries.push_back({rows, column, value(random)});
    ++rows;
  };
  // Every shape of tree, of entries and of pieces.
  for (int items = 0; items <= 32; ++items) {
    for (const int length : {items, 32 + items, 32 * items + 7}) add_row(length);
  }
  // The empty rows and the odd lengths also move the next row's start within its texel and its slot.
  for (const int edge : {1024, 1056, 4096, 8192, 32'768, 32'768 + 1024, 65'536 + 32}) {
    for (const int length : {edge - 1, 0, edge, edge + 1, 3}) add_row(length);
  }
  const Spmv::Input input{.matrix = SparseMatrix::from_entries(rows, columns, entries)};
  for (const char* const variant : {"textbook", "ell", "tuned"}) {
    INFO(variant);
    checked_passes<Spmv>(input, variant);
  }
}

GPUDUEL_TEST("gl/tuned searches by pushing, then pulling, then pushing again", "[gl][bfs]") {
  // A binary tree, in which two of the leaves lead to one path.
  constexpr std::int32_t tree = 4095;
  constexpr std::int32_t nodes = tree + 5;
  std::vector<SparseMatrix::Entry> edges{{tree - 9, tree}};
  for (std::int32_t node = 1; node < nodes; ++node)
    edges.push_back({node < tree ? (node - 1) / 2 : node - 1, node});
  const auto passes = checked_passes<Bfs>({.graph = SparseMatrix::from_entries(nodes, nodes, edges)});
  const auto first_pull = std::ranges::find(passes, "bfs/pull.frag");
  CHECK(std::count(passes.begin(), first_pull, "bfs/push.frag") > 0);
  CHECK(std::count(first_pull, passes.end(), "bfs/push.frag") > 0);
}

GPUDUEL_TEST("gl/tuned colours nodes whose summaries all tie, with hundreds of colours", "[gl][colour]") {
  constexpr std::int32_t nodes = 260;
  std::vector<SparseMatrix::Entry> edges;
  for (std::int32_t from = 0; from < nodes; ++from) {
    for (std::int32_t to = 0; to < from; ++to) edges.push_back({from, to});
  }
  const auto passes = checked_passes<Colouring>({.graph = SparseMatrix::from_entries(nodes, nodes, edges)});
  CHECK(std::ranges::count(passes, "colour/survey.frag") >= nodes);
}

/// As in shaders/list_rank/walk.glsl.
bool is_chosen(std::uint32_t node) {
  const std::uint32_t mixed = node / 4 * 0x9e3779b1U;
  return node % 4 == ((mixed ^ (mixed >> 15)) * 0x85ebca6bU) >> 30;
}

GPUDUEL_TEST("gl/tuned jumps only if a list avoids the hashed nodes for too long", "[gl][list-rank]") {
  const auto jumps_on_path = [](bool avoids_chosen) {
    std::vector<std::int32_t> links(1000, -1);
    std::int32_t last = -1;
    for (std::int32_t node = 0; node < std::ssize(links); ++node) {
      if (avoids_chosen && is_chosen(node)) continue;
      links[node] = last;
      last = node;
    }
    return std::ranges::count(checked_passes<ListRank>({links}), "list_rank/jump.frag");
  };
  CHECK(jumps_on_path(false) == 0);
  CHECK(jumps_on_path(true) == 10);
}

}  // namespace
}  // namespace gpuduel

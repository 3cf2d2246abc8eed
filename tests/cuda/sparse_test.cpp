// Inputs that are made for the seams of the sparse algorithms' tuned kernels, which generated ones seldom
// reach.
#include <gpuduel/algorithms/bfs.hpp>
#include <gpuduel/algorithms/colour.hpp>
#include <gpuduel/algorithms/list_rank.hpp>
#include <gpuduel/algorithms/spmv.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cuda_backend/algorithms/list_rank/splitters.hpp"

namespace gpuduel {
namespace {

using Entries = std::vector<SparseMatrix::Entry>;

/// Checks the output of `tuned` against the reference, and counts its launches of one kernel.
template <class A>
int launches(const char* backend, const typename A::Input& input, std::string_view kernel) {
  int count = 0;
  Run run = testing::backend(backend).prepare<A>(input, "tuned");
  run.upload(input);
  run.observe([&](const Dispatch& launch) { count += launch.program.starts_with(kernel) ? 1 : 0; });
  run.compute();
  CHECK(check<A>(input, run.download<A>()).ok());
  return count;
}

void add_rows_of(const char* backend, const std::vector<int>& lengths) {
  Entries entries;
  for (std::int32_t row = 0; row < std::ssize(lengths); ++row) {
    for (std::int32_t column = 0; column < lengths[row]; ++column)
      entries.push_back({row, column, std::sin(entries.size())});
  }
  const auto matrix = SparseMatrix::from_entries(std::ssize(lengths), std::ranges::max(lengths), entries);
  CHECK(launches<Spmv>(backend, {.matrix = matrix}, "sum_row_tiles") == 1);
}

void cut_rows_everywhere(const char* backend) {
  // A tile has 1,760 steps, so the first cut falls just before the second row's last entry, or after it.
  for (const int length : {32, 33, 256, 257, 512}) {
    for (const int behind : {length - 1, length, length + 1})
      add_rows_of(backend, {1759 - behind, length, 0, 5});
  }
  add_rows_of(backend, std::vector(200, 33));  // The most pieces in a tile.
  add_rows_of(backend, std::vector(40, 257));  // The most long rows.
  add_rows_of(backend, {3, 65'535, 65'537});   // Pieces of pieces.
  std::vector mostly_empty(5000, 0);
  mostly_empty[2500] = 300;
  add_rows_of(backend, mostly_empty);
}

void push_and_pull(const char* backend) {
  // A path leads to a hub. The last 100 of its 3,000 leaves lead to a path, whose start also has in-edges
  // from 40 lower nodes that are never reached: more than one thread searches.
  constexpr std::int32_t hub = 45;
  constexpr std::int32_t tail = hub + 3001;
  Entries edges;
  for (std::int32_t node = 0; node < 40; ++node) edges.push_back({node, tail});
  for (std::int32_t node = 40; node < hub; ++node) edges.push_back({node, node + 1});
  for (std::int32_t leaf = hub + 1; leaf < tail; ++leaf) {
    edges.push_back({hub, leaf});
    edges.push_back({leaf, leaf < tail - 100 ? hub : tail});
  }
  for (std::int32_t node = tail; node < tail + 5; ++node) edges.push_back({node, node + 1});
  const auto graph = SparseMatrix::from_entries(tail + 6, tail + 6, edges);
  CHECK(launches<Bfs>(backend, {.graph = graph, .source = 40}, "pull_parents") == 2);
}

void colour_round_a_clique(const char* backend) {
  // Each of 66 joined nodes has a leaf, which has no bit for most of their colours.
  Entries edges;
  for (std::int32_t from = 0; from < 66; ++from) {
    edges.push_back({from, 66 + from});
    for (std::int32_t to = 0; to < from; ++to) edges.push_back({from, to});
  }
  const auto graph = SparseMatrix::from_entries(132, 132, edges);
  for (const auto order : {Colouring::Order::degree, Colouring::Order::random})
    CHECK(launches<Colouring>(backend, {.graph = graph, .order = order}, "run_rounds") == 1);
}

void avoid_splitters(const char* backend) {
  enum class Head { leaf, splitter, ring };
  const auto falls_back = [backend](int length, Head head) {
    std::vector<std::int32_t> path;
    if (head == Head::splitter) path.push_back(static_cast<std::int32_t>(cuda::splitter_of(0)));
    for (std::int32_t node = 0; std::ssize(path) < length; ++node) {
      if (node != cuda::splitter_of(node / cuda::nodes_per_splitter)) path.push_back(node);
    }
    std::vector<std::int32_t> links(path.back() + 1, -1);
    for (int i = 1; i < length; ++i) links[path[i - 1]] = path[i];
    if (head == Head::ring) links[path.back()] = path.front();
    return launches<ListRank>(backend, {links}, "start_jumps") == 1;
  };
  for (const Head head : {Head::leaf, Head::splitter, Head::ring}) {
    CHECK_FALSE(falls_back(200, head));
    CHECK(falls_back(cuda::longest_walk + 50, head));
  }
}

#define GPUDUEL_TEST_BOTH_WAYS(algorithm, name, function)                                                 \
  GPUDUEL_TEST(algorithm " cuda-sim/tuned: " name, "[" algorithm "][cuda-sim]") { function("cuda-sim"); } \
  GPUDUEL_TEST(algorithm " cuda/tuned: " name, "[" algorithm "][cuda]") { function("cuda"); }

GPUDUEL_TEST_BOTH_WAYS("spmv", "tiles cut rows anywhere", cut_rows_everywhere)
GPUDUEL_TEST_BOTH_WAYS("bfs", "it pushes, pulls from long lists, and pushes again", push_and_pull)
GPUDUEL_TEST_BOTH_WAYS("colour", "leaves beside three words of colours", colour_round_a_clique)
GPUDUEL_TEST_BOTH_WAYS("list-rank", "all nodes jump only if a walk misses the splitters for long",
                       avoid_splitters)

}  // namespace
}  // namespace gpuduel

#include <gpuduel/algorithms/list_rank.hpp>

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "core/capacity.hpp"
#include "core/host_memory.hpp"
#include "sparse/matrix.hpp"

namespace gpuduel {
namespace {

using Input = ListRank::Input;
using Output = ListRank::Output;

/// Walks from each node to a root or to a node already seen, and then labels the walk backwards.
Output reference(const Input& input) {
  constexpr std::int32_t unseen = -2;
  const Array<std::int32_t>& links = input.links;
  std::vector<std::int32_t> ranks(links.size(), unseen);
  std::vector<std::int32_t> roots(links.size(), -1);
  std::vector<std::int32_t> walk;
  for (std::int32_t start = 0; start < links.size(); ++start) {
    std::int32_t end = start;
    for (; ranks[end] == unseen; end = links[end]) {
      if (links[end] < 0 || links[end] == end) {
        ranks[end] = 0;
        roots[end] = end;
        break;
      }
      ranks[end] = -1;  // It stays so if the walk runs into itself, or into another cycle.
      walk.push_back(end);
    }
    for (std::int32_t rank = ranks[end]; rank >= 0 && !walk.empty(); walk.pop_back()) {
      ranks[walk.back()] = ++rank;
      roots[walk.back()] = roots[end];
    }
    walk.clear();
  }
  return {.ranks = std::move(ranks), .roots = std::move(roots)};
}

void validate(const Input& input) {
  const Index nodes = input.links.size();
  if (nodes > sparse::largest_count)
    throw InputError(fmt::format("i32 links reach {} nodes, not {}", sparse::largest_count, nodes));
  if (!has_values(input.links)) return;
  const auto* const bad =
      std::ranges::find_if(input.links, [&](Index link) { return link < -1 || link >= nodes; });
  if (bad == input.links.end()) return;
  throw RowError("links", bad - input.links.begin(),
                 fmt::format("the link {} is neither -1 nor a node from 0 to {}", *bad, nodes - 1));
}

std::vector<std::int32_t> shuffled_nodes(Index count, std::uint64_t seed) {
  std::vector<std::int32_t> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  for (Index i = count - 1; i > 0; --i) std::swap(nodes[i], nodes[random_bits(seed, i) % (i + 1)]);
  return nodes;
}

/// The nodes are put in a row, and each pattern says to which place in the row each place links.
void generate(Input& input, const Recipe& recipe) {
  const Index count = recipe.length();
  require_host_memory(8 * static_cast<double>(count), fmt::format("a list of {} nodes", count));
  std::vector<std::int32_t> links(count, -1);
  if (recipe.pattern == "path") {
    if (count > 0) std::iota(links.begin(), links.end() - 1, 1);
    input.links = std::move(links);
    return;
  }

  const std::vector<std::int32_t> nodes = shuffled_nodes(count, recipe.seed);
  const auto draw = [seed = recipe.next().seed](Index place, Index choices) {
    return static_cast<Index>(random_bits(seed, place) % choices);
  };
  if (recipe.pattern == "shuffled") {
    for (Index place = 1; place < count; ++place) links[nodes[place]] = nodes[place - 1];
  } else {
    // A step of 0 makes a node its own root. Short steps make deep trees.
    for (Index place = 1; place < count; ++place) {
      const Index step = draw(place, 1024) == 0 ? 0 : 1 + draw(count + place, std::min<Index>(place, 8));
      links[nodes[place]] = nodes[place - step];
    }
  }
  if (recipe.pattern == "cycles") {
    // The second half becomes rings of 2, 4, 8... places. Links skip every third, which leaves it as a tail.
    for (Index first = count / 2, length = 2; first + 1 < count; first += length, length *= 2) {
      const Index size = std::min(length, count - first);
      for (Index i = 0; i < size; ++i) {
        const Index step = i % 3 == 1 && size > 3 ? 2 : 1;
        links[nodes[first + i]] = nodes[first + (i + step) % size];
      }
    }
  }
  input.links = std::move(links);
}

Work work(const Input& input) {
  const auto nodes = static_cast<double>(input.links.size());
  return {
      .bytes_read = 4 * nodes, .bytes_written = 8 * nodes, .operations = nodes, .reference_bytes = 4 * nodes};
}

std::string summarise(const Input&, const Output& output) {
  const Array<std::int32_t>& ranks = output.ranks;
  std::string text = fmt::format("nodes: {}\nroots: {}\nin a cycle, or leading to one: {}\n", ranks.size(),
                                 std::ranges::count(ranks, 0), std::ranges::count(ranks, -1));
  const Index farthest = std::ranges::max_element(ranks) - ranks.begin();
  if (farthest == ranks.size() || ranks[farthest] < 0) return text;
  return text + fmt::format("highest rank: {}, from node {} to the root {}\n", ranks[farthest], farthest,
                            output.roots[farthest]);
}

TestPlan test_plan() {
  return {.sizes = {"1", "2", "3", "5", "32", "33", "257", "1025", "4099", "16385"},
          .cases = {{.size = "0"},
                    {.size = "70001", .pattern = "shuffled"},
                    {.size = "33001", .pattern = "cycles"}},
          .large_cases = {{.size = "16777259", .pattern = "path"},
                          {.size = "4194319", .pattern = "shuffled"},
                          {.size = "1000003", .pattern = "forest"},
                          {.size = "1000003", .pattern = "cycles"}}};
}

}  // namespace

Algorithm ListRank::contract() {
  return define<ListRank>(
      {.summary = "How far each node of some linked lists, or of a forest, is from its root",
       .size_help = "N: the number of nodes",
       .inputs = {input("links", &Input::links)},
       .outputs = {output("ranks", &Output::ranks), output("roots", &Output::roots)},
       .patterns = {"shuffled", "path", "forest", "cycles"},
       .presets = {.quick = {.size = "4096"},
                   .full = {.size = "2^22"},
                   .headline = Case{.size = "2^24"},
                   .headline_variants = {"cuda/tuned"}},
       .tests = test_plan()},
      {.shapes = one_list,
       .generate = generate,
       .validate = validate,
       .reference = reference,
       .work = work,
       .summarise = summarise,
       .count_edges = [](const Input& input, const Output&) {
         return static_cast<double>(input.links.size());
       }});
}

void add_list_rank(Registry& registry) { registry.add(ListRank::contract()); }

}  // namespace gpuduel

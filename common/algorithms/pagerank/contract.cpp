#include <gpuduel/algorithms/pagerank.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "core/count_and_noun.hpp"
#include "sparse/contracts.hpp"
#include "sparse/matrix.hpp"
#include "sparse/pairwise_sum.hpp"
#include "sparse/pictures.hpp"

namespace gpuduel {
namespace {

using Input = PageRank::Input;
using Output = PageRank::Output;
using sparse::pairwise_sum;

float one_over(Index count) { return static_cast<float>(1 / static_cast<double>(count)); }

std::vector<float> next_ranks(const Input& input, const std::vector<float>& ranks) {
  const Array<std::int32_t> out_starts = input.out_lists().starts();
  const auto out_degree = [&](Index node) { return out_starts[node + 1] - out_starts[node]; };
  const Index nodes = std::ssize(ranks);
  std::vector<float> shares(nodes);
  for (Index node = 0; node < nodes; ++node) {
    if (out_degree(node) > 0) shares[node] = ranks[node] * one_over(out_degree(node));
  }
  // A node without out-edges passes its rank to all.
  const float dangling =
      pairwise_sum(0, nodes, [&](Index node) { return out_degree(node) > 0 ? 0 : ranks[node]; });
  const float from_jumps = (input.damping * dangling + (1 - input.damping)) * one_over(nodes);

  const Array<std::int32_t> starts = input.in_lists().starts();
  const Array<std::int32_t> neighbours = input.in_lists().indices();
  std::vector<float> next(nodes);
  sparse::for_each_row(starts.values(), [&](Index node) {
    const float received = pairwise_sum(starts[node], starts[node + 1] - starts[node],
                                        [&](Index edge) { return shares[neighbours[edge]]; });
    next[node] = input.damping * received + from_jumps;
  });
  return next;
}

Output reference(const Input& input) {
  const Index nodes = input.graph.rows();
  std::vector<float> ranks(nodes, one_over(nodes));
  std::int32_t iterations = 0;
  while (iterations < input.iterations) {
    std::vector<float> next = next_ranks(input, ranks);
    const float change =
        pairwise_sum(0, nodes, [&](Index node) { return std::abs(next[node] - ranks[node]); });
    ranks = std::move(next);
    ++iterations;
    if (change <= input.tolerance) break;
  }
  return {.ranks = std::move(ranks), .iterations = iterations, .ids = input.graph.ids()};
}

void validate_options(const Input& input) {
  if (!(input.damping >= 0) || input.damping > 1) throw InputError("--damping must be from 0 to 1");
  if (!(input.tolerance >= 0)) throw InputError("--tolerance must be 0 or more");
  if (input.iterations < 1) throw InputError("--iterations must be 1 or more");
  sparse::require_valid_degree(input);
}

/// Any tolerance but 0 may end it after one iteration.
Work work(const Input& input) {
  const double iterations = input.tolerance == 0 ? input.iterations : 1;
  const auto edges = static_cast<double>(input.out_lists().entries());
  const auto nodes = static_cast<double>(input.graph.rows());
  return {.bytes_read = iterations * (4 * edges + 8 * nodes),
          .bytes_written = 4 * nodes,
          .operations = iterations * (edges + 5 * nodes)};
}

double count_edges(const Input& input, const Output& output) {
  return static_cast<double>(input.out_lists().entries()) * output.iterations;
}

Picture picture(const Input& input, const Output& output) {
  Picture drawn = sparse::draw_pattern(input.out_lists(), output.ranks, "rank");
  const Index top = std::ranges::max_element(output.ranks) - output.ranks.begin();
  drawn.annotations.title = fmt::format("PageRank: the highest is {:.4g}, at {}", output.ranks[top],
                                        sparse::node_name(input.graph, top));
  const Pixel in_strip{drawn.width() - 12.0, (top + 0.5) * drawn.height() / output.ranks.size()};
  drawn.annotations.marks = {{.points = {in_strip}}};
  drawn.annotations.legend.push_back({Annotations::Mark{}.colour, "the highest rank"});
  return drawn;
}

std::string summarise(const Input& input, const Output& output) {
  std::vector<std::int32_t> nodes(output.ranks.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  const auto last_shown = nodes.begin() + std::min<Index>(std::ssize(nodes), 10);
  std::ranges::partial_sort(nodes, last_shown, {}, [&](std::int32_t node) {
    return std::pair(-sort_rank(output.ranks[node]), node);
  });
  std::string text = fmt::format("{}\niterations: {}\ntop ranks:\n",
                                 sparse::describe_graph(input.out_lists()), output.iterations);
  for (auto node = nodes.begin(); node != last_shown; ++node)
    text += fmt::format("  {:<14} {}\n", to_text(output.ranks[*node]), sparse::node_name(input.graph, *node));
  return text;
}

/// A tolerance of 0 asks for a fixed number of iterations.
std::vector<std::string> warnings(const Input& input, const Output& output) {
  if (output.iterations < input.iterations || input.tolerance == 0) return {};
  return {
      fmt::format("it stopped at the limit of {}, so the ranks may still be changing; "
                  "raise --iterations or --tolerance",
                  count_and_noun(input.iterations, "iteration"))};
}

TestPlan test_plan() {
  const auto options = [](const char* name, const char* value) {
    return Settings{{"iterations", "6"}, {"degree", "3"}, {name, value}};
  };
  TestPlan plan = sparse::graph_test_plan(
      {options("tolerance", "0.02"), options("undirected", "true"), options("damping", "1")},
      {{"iterations", "2"}});
  plan.cases.push_back({.size = "97", .pattern = "directed", .options = {{"degree", "2"}}});
  plan.cases.push_back({.size = "33", .options = {{"damping", "0"}}});
  plan.large_cases.push_back({.size = "70001", .pattern = "directed"});
  return plan;
}

}  // namespace

Algorithm PageRank::contract() {
  const Settings twenty_iterations{{"iterations", "20"}, {"tolerance", "0"}};
  return define<PageRank>(
      {.summary = "The share of its time that a random walker spends at each node of a graph",
       .size_help = sparse::size_help,
       .inputs = {input("graph", &Input::graph, &Input::out_lists)},
       .options = {option("damping", &Input::damping, "The chance of following an edge, and not jumping"),
                   option("tolerance", &Input::tolerance, "Stop once the changes add up to no more"),
                   option("iterations", &Input::iterations, "The most that are made"),
                   sparse::undirected_option<Input>(), sparse::degree_option<Input>()},
       .outputs = {output("ranks", &Output::ranks), output("iterations", &Output::iterations),
                   output("ids", &Output::ids)},
       .patterns = sparse::graph_patterns(),
       .presets = {.quick = {.size = "512",
                             .pattern = "rmat",
                             .options = {{"iterations", "4"}, {"tolerance", "0"}}},
                   .full = {.size = "2^18", .pattern = "rmat", .options = twenty_iterations},
                   .headline = Case{.size = "2^22", .pattern = "rmat", .options = twenty_iterations},
                   .headline_variants = {"cuda/tuned"}},
       .tests = test_plan()},
      {.generate = sparse::generate_edges<Input>,
       .validate = [](const Input& input) { sparse::require_graph(input.graph); },
       .reference = reference,
       .work = work,
       .picture = picture,
       .summarise = summarise,
       .warnings = warnings,
       .validate_options = validate_options,
       .count_edges = count_edges});
}

void add_pagerank(Registry& registry) { registry.add(PageRank::contract()); }

}  // namespace gpuduel

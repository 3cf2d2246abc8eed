#include <gpuduel/algorithms/colour.hpp>

#include <algorithm>
#include <compare>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "core/count_and_noun.hpp"
#include "numerics/philox.hpp"
#include "sparse/contracts.hpp"
#include "sparse/pictures.hpp"

namespace gpuduel {
namespace {

using Input = Colouring::Input;
using Output = Colouring::Output;

/// Nodes are visited as these rise.
struct Turn {
  std::int32_t minus_degree;
  std::uint32_t random_word;
  std::int32_t node;

  auto operator<=>(const Turn&) const = default;
};

std::vector<Turn> visiting_order(const Input& input) {
  const Array<std::int32_t> starts = input.neighbours().starts();
  std::vector<Turn> turns(input.graph.rows());
  for (std::int32_t node = 0; node < std::ssize(turns); ++node) {
    turns[node] = {input.order == Colouring::Order::degree ? starts[node] - starts[node + 1] : 0,
                   philox({static_cast<std::uint32_t>(node), 0, 0, 0}, input.seed)[0], node};
  }
  std::ranges::sort(turns);
  return turns;
}

Output reference(const Input& input) {
  const SparseMatrix graph = input.neighbours();
  std::vector<std::int32_t> colours(graph.rows(), -1);
  // For each colour, the last node that found it among its neighbours.
  std::vector<std::int32_t> barred_for(graph.rows(), -1);
  for (const Turn& turn : visiting_order(input)) {
    for (const std::int32_t neighbour : graph.row(turn.node)) {
      if (colours[neighbour] >= 0) barred_for[colours[neighbour]] = turn.node;
    }
    std::int32_t lowest = 0;
    while (barred_for[lowest] == turn.node) ++lowest;
    colours[turn.node] = lowest;
  }
  const std::int32_t count = std::ranges::max(colours) + 1;
  return {.colours = std::move(colours), .count = count, .ids = graph.ids()};
}

/// Each edge must be seen from one of its two ends.
Work work(const Input& input) {
  const double edges = static_cast<double>(input.neighbours().entries()) / 2;
  const auto nodes = static_cast<double>(input.graph.rows());
  return {.bytes_read = 4 * (edges + nodes),
          .bytes_written = 4 * nodes,
          .operations = edges + nodes,
          .reference_bytes = 16 * nodes};
}

std::string summarise(const Input& input, const Output& output) {
  const Index highest = std::ranges::max_element(output.colours) - output.colours.begin();
  return fmt::format("{}\ncolours: {}, the highest first at {}\nnodes of each colour: {}\n",
                     sparse::describe_graph(input.graph), output.count,
                     sparse::node_name(input.graph, highest),
                     sparse::abridged(sparse::tally(output.colours)));
}

Picture picture(const Input& input, const Output& output) {
  Picture drawn = sparse::draw_pattern(
      input.neighbours(), [&](Index node) { return label_colour(output.colours[node]); }, "colour");
  drawn.annotations.title = fmt::format("Colours of the nodes: {} in all", output.count);
  const std::vector<Index> sizes = sparse::tally(output.colours);
  for (Index colour = 0; colour < std::min<Index>(std::ssize(sizes), 12); ++colour) {
    drawn.annotations.legend.push_back({label_colour(colour),
                                        fmt::format("{}: {}", colour, count_and_noun(sizes[colour], "node")),
                                        Annotations::LegendEntry::Symbol::area});
  }
  return drawn;
}

TestPlan test_plan() {
  TestPlan plan = sparse::graph_test_plan({{{"degree", "3"}}, {{"degree", "5"}, {"order", "random"}}});
  // Nearly all pairs are joined, so the colours fill more than two words of 32 bits.
  plan.cases.push_back({.size = "80", .options = {{"degree", "300"}}});
  // Long lists with no hub, and enough nodes that some tie in the top bits of their random words.
  plan.cases.push_back({.size = "3001", .options = {{"degree", "16"}}});
  plan.cases.push_back({.size = "70001", .pattern = "star", .options = {{"order", "random"}}});
  plan.cases.push_back({.size = "257", .pattern = "grid", .options = {{"seed", "81985529216486895"}}});
  plan.large_cases.push_back({.size = "262147", .options = {{"degree", "16"}}});
  plan.large_cases.push_back({.size = "1100", .options = {{"degree", "5000"}}});
  plan.large_cases.push_back({.size = "70001", .pattern = "rmat", .options = {{"order", "random"}}});
  return plan;
}

}  // namespace

Algorithm Colouring::contract() {
  return define<Colouring>(
      {.summary = "Gives the nodes of a graph colours, so that no neighbours share one",
       .size_help = sparse::size_help,
       .inputs = {input("graph", &Input::graph, &Input::neighbours)},
       .options = {choice("order", &Input::order, {"degree", "random"}, "Which nodes choose first"),
                   option("seed", &Input::seed, "Of the order"), sparse::degree_option<Input>()},
       .outputs = {output("colours", &Output::colours), output("count", &Output::count),
                   output("ids", &Output::ids)},
       .patterns = sparse::graph_patterns(),
       .presets = {.quick = {.size = "512", .options = {{"degree", "4"}}},
                   .full = {.size = "2^20"},
                   .headline = Case{.size = "2^22", .pattern = "rmat"},
                   .headline_variants = {"cuda/tuned"},
                   .further_headlines = {{.size = "2^24", .pattern = "grid"}}},
       .tests = test_plan(),
       .other_spelling = "color"},
      {.generate = sparse::generate_edges<Input>,
       .validate = [](const Input& input) { sparse::require_graph(input.graph); },
       .reference = reference,
       .work = work,
       .picture = picture,
       .summarise = summarise,
       .validate_options = sparse::require_valid_degree<Input>,
       .count_edges = [](const Input& input,
                         const Output&) { return static_cast<double>(input.neighbours().entries()); }});
}

void add_colour(Registry& registry) { registry.add(Colouring::contract()); }

}  // namespace gpuduel

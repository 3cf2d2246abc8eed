#include <gpuduel/algorithms/bfs.hpp>

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "sparse/contracts.hpp"
#include "sparse/pictures.hpp"

namespace gpuduel {
namespace {

using Input = Bfs::Input;
using Output = Bfs::Output;

Output reference(const Input& input) {
  const SparseMatrix graph = input.out_lists();
  std::vector<std::int32_t> levels(graph.rows(), -1);
  std::vector<std::int32_t> parents(graph.rows(), -1);
  levels[input.source] = 0;
  parents[input.source] = input.source;
  std::vector<std::int32_t> queue{input.source};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const std::int32_t from = queue[next];
    const std::int32_t level = levels[from] + 1;
    for (const std::int32_t to : graph.row(from)) {
      if (levels[to] < 0) {
        levels[to] = level;
        parents[to] = from;
        queue.push_back(to);
      } else if (levels[to] == level) {
        parents[to] = std::min(parents[to], from);
      }
    }
  }
  return {.levels = std::move(levels), .parents = std::move(parents), .ids = graph.ids()};
}

void validate_options(const Input& input) {
  if (input.source < 0) throw InputError("--source must be 0 or more");
  sparse::require_valid_degree(input);
}

void validate(const Input& input) {
  sparse::require_graph(input.graph);
  if (input.source < input.graph.rows()) return;
  const Array<std::int64_t>& ids = input.graph.ids();
  const std::int64_t* const same_id = std::ranges::find(ids, input.source);
  throw InputError(fmt::format(
      "--source counts the nodes from 0 to {}, so it cannot be {}{}", input.graph.rows() - 1, input.source,
      same_id == ids.end() ? ""
                           : fmt::format("; the file's id {} is node {}", *same_id, same_id - ids.begin())));
}

/// A search that pulls may never look at most of the edges, so none are counted.
Work work(const Input& input) {
  const auto nodes = static_cast<double>(input.graph.rows());
  return {.bytes_read = 4 * nodes, .bytes_written = 8 * nodes, .operations = nodes};
}

/// The out-edges of all the nodes that were reached, whether or not a variant looked at them.
double count_edges(const Input& input, const Output& output) {
  const Array<std::int32_t> starts = input.out_lists().starts();
  Index edges = 0;
  for (Index node = 0; node < output.levels.size(); ++node) {
    if (output.levels[node] >= 0) edges += starts[node + 1] - starts[node];
  }
  return static_cast<double>(edges);
}

std::string summarise(const Input& input, const Output& output) {
  const std::vector<Index> sizes = sparse::tally(output.levels);
  const Index farthest = std::ranges::max_element(output.levels) - output.levels.begin();
  return fmt::format("{}\nsource: {}\nreached: {}\nlast level: {}, first at {}\nnodes on each level: {}\n",
                     sparse::describe_graph(input.out_lists()), sparse::node_name(input.graph, input.source),
                     std::accumulate(sizes.begin(), sizes.end(), Index{0}), output.levels[farthest],
                     sparse::node_name(input.graph, farthest), sparse::abridged(sizes));
}

Picture picture(const Input& input, const Output& output) {
  Picture bars = sparse::draw_bars(sparse::tally(output.levels), "level", "nodes");
  bars.annotations.title = "Breadth-first search from " + sparse::node_name(input.graph, input.source);
  return bars;
}

TestPlan test_plan() {
  TestPlan plan = sparse::graph_test_plan({{{"degree", "2"}}, {{"degree", "1"}, {"undirected", "true"}}});
  const auto from = [](const char* size, const char* pattern, const char* source) {
    return Case{.size = size, .pattern = pattern, .options = {{"source", source}}};
  };
  plan.cases.insert(plan.cases.end(), {from("67", "path", "40"), from("70001", "star", "70000"),
                                       from("1031", "directed", "517"), from("9", "isolated", "8")});
  plan.large_cases.push_back(from("1048579", "star", "1048578"));
  return plan;
}

}  // namespace

Algorithm Bfs::contract() {
  return define<Bfs>(
      {.summary = "Breadth-first search: how many edges lead from one node of a graph to each of the others",
       .size_help = sparse::size_help,
       .inputs = {input("graph", &Input::graph, &Input::out_lists)},
       .options = {option("source", &Input::source, "The node to start from, counted from 0"),
                   sparse::undirected_option<Input>(), sparse::degree_option<Input>()},
       .outputs = {output("levels", &Output::levels), output("parents", &Output::parents),
                   output("ids", &Output::ids)},
       .patterns = sparse::graph_patterns(),
       .presets = {.quick = {.size = "1024", .pattern = "rmat"},
                   .full = {.size = "2^20", .pattern = "rmat"},
                   .headline = Case{.size = "2^22", .pattern = "rmat"},
                   .headline_variants = {"cuda/tuned"},
                   .further_headlines = {{.size = "2^24", .pattern = "grid"}}},
       .tests = test_plan()},
      {.generate = sparse::generate_edges<Input>,
       .validate = validate,
       .reference = reference,
       .work = work,
       .picture = picture,
       .summarise = summarise,
       .validate_options = validate_options,
       .count_edges = count_edges});
}

void add_bfs(Registry& registry) { registry.add(Bfs::contract()); }

}  // namespace gpuduel

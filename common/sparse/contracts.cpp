#include "sparse/contracts.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sparse/matrix.hpp"

namespace gpuduel::sparse {

void require_graph(const SparseMatrix& graph) {
  require_square(graph);
  if (graph.rows() == 0) throw InputError("the graph has no nodes");
}

TestPlan graph_test_plan(std::vector<Settings> options, const Settings& common) {
  const auto drawn = [&](const char* size, const char* pattern, const char* degree = nullptr) {
    Case wanted{.size = size, .pattern = pattern, .options = common};
    if (degree != nullptr) wanted.options["degree"] = degree;
    return wanted;
  };
  return {.sizes = {"1", "2", "5", "33", "130"},
          .options = std::move(options),
          .cases = {drawn("257", "uniform", "40"), drawn("1031", "rmat"), drawn("4099", "directed", "3"),
                    drawn("37x29", "grid"), drawn("16411", "uniform", "1"), drawn("200001", "star")},
          .large_cases = {drawn("1048579", "star"), drawn("2^18", "rmat"), drawn("300007", "directed"),
                          drawn("1000003", "uniform", "2"), drawn("1031x509", "grid"), drawn("5003", "path"),
                          drawn("16777259", "isolated")}};
}

std::string describe_graph(const SparseMatrix& graph) {
  return fmt::format("{} node{}, {} directed edge{}", graph.rows(), graph.rows() == 1 ? "" : "s",
                     graph.entries(), graph.entries() == 1 ? "" : "s");
}

std::string node_name(const SparseMatrix& graph, Index node) {
  const std::int64_t id = graph.ids()[node];
  return id == node ? fmt::format("node {}", node) : fmt::format("id {} (node {})", id, node);
}

std::string abridged(const std::vector<Index>& counts) {
  constexpr int head = 24;
  constexpr int tail = 4;
  if (counts.size() <= head + tail + 1) return fmt::format("{}", fmt::join(counts, " "));
  return fmt::format("{} ... {}", fmt::join(counts.begin(), counts.begin() + head, " "),
                     fmt::join(counts.end() - tail, counts.end(), " "));
}

std::vector<Index> tally(const Array<std::int32_t>& values) {
  std::vector<Index> counts;
  for (const Index value : values) {
    if (value < 0 || value >= values.size()) continue;
    if (value >= std::ssize(counts)) counts.resize(value + 1);
    ++counts[value];
  }
  return counts;
}

}  // namespace gpuduel::sparse

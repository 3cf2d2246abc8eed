// What the contracts of matrices and graphs share.
#pragma once

#include <string>
#include <vector>

#include <gpuduel/contract.hpp>

#include "sparse/patterns.hpp"

namespace gpuduel::sparse {

inline constexpr const char* size_help = "N: the number of nodes; for the pattern grid also WxH";

template <class Input>
Option degree_option() {
  return option("degree", &Input::degree,
                "Edges that uniform, rmat and directed draw for each node; else 16");
}

template <class Input>
Option undirected_option() {
  return option("undirected", &Input::undirected, "Add the reverse of each edge");
}

template <class Input>
void require_valid_degree(const Input& input) {
  if (input.degree.value_or(0) < 0) throw InputError("--degree must be 0 or more");
}

template <class Input>
void generate_edges(Input& input, const Recipe& recipe) {
  input.graph = generate_graph(recipe, input.degree);
}

/// Throws InputError if the matrix is empty or not square.
void require_graph(const SparseMatrix& graph);

/// Small sizes that meet every pattern with each of `options`. Then `common` is set for larger graphs: rows
/// of 200,000 entries, and for GPUs a hub with a million neighbours.
TestPlan graph_test_plan(std::vector<Settings> options, const Settings& common = {});

/// Such as "1138 nodes, 7450 directed edges".
std::string describe_graph(const SparseMatrix& graph);

/// The file's number of a node, and its position too where they differ: "701 (node 172)".
std::string node_name(const SparseMatrix& graph, Index node);

/// The first and last few of a long list of counts.
std::string abridged(const std::vector<Index>& counts);

/// How often each of 0, 1... occurs, up to the highest that does. Values outside [0, size) are left out.
std::vector<Index> tally(const Array<std::int32_t>& values);

}  // namespace gpuduel::sparse

// The graph and the ranks, which both variants share.
#pragma once

#include <gpuduel/algorithms/pagerank.hpp>

#include "core/plain_job.hpp"
#include "primitives/sparse_rows.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::pagerank {

/// The part of a node's rank that each of its edges carries.
__device__ inline float part_per_edge(int out_degree) {
  return out_degree == 0 ? 0 : static_cast<float>(1.0 / out_degree);
}

struct Walk {
  float damping;
  /// 1 / nodes.
  float uniform;

  /// From what a node's edges bring it, and the total rank of the nodes that no edge leaves.
  __device__ float next_rank(float brought, float dangling) const {
    return damping * brought + (damping * dangling + (1 - damping)) * uniform;
  }
};

struct PageRankJob : PlainJob<PageRank, Workspace> {
  using PlainJob::PlainJob;

  Index nodes = shapes.graph.rows();
  Walk walk{shapes.damping, static_cast<float>(1.0 / static_cast<double>(nodes))};
  RowBuffers in_lists{gpu, "in-lists", shapes.in_lists()};
  Buffer<int> out_starts = gpu.input<int>("out-lists: starts", {nodes + 1});
  Buffer<float> ranks = gpu.output<float>("ranks", {nodes});
  Array<std::int64_t> ids;
  int iterations = 0;

  void upload(const Input& input) final {
    in_lists.upload(input.in_lists());
    out_starts.upload(input.out_lists().starts());
    ids = input.graph.ids();
  }

  /// Calls `iterate`, which returns the total change, until the ranks have settled.
  template <class Iterate>
  void repeat(const Iterate& iterate) {
    for (iterations = 0; iterations < shapes.iterations;) {
      ++iterations;
      if (gpu.read(iterate()).front() <= shapes.tolerance) return;
    }
  }

  Output download() final { return {.ranks = ranks.download(), .iterations = iterations, .ids = ids}; }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::pagerank

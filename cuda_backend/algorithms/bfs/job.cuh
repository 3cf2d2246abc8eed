// The in-lists and the results, which all variants share.
#pragma once

#include <gpuduel/algorithms/bfs.hpp>

#include "core/plain_job.hpp"
#include "primitives/sparse_rows.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs {

inline constexpr int unreached = -1;

__global__ void reach_source_only(int source, Span<int> levels, Span<int> parents) {
  const Index node = thread_index();
  if (node >= levels.size) return;
  levels[node] = node == source ? 0 : unreached;
  parents[node] = node == source ? source : unreached;
}

struct BfsJob : PlainJob<Bfs, Workspace> {
  using PlainJob::PlainJob;

  Index nodes = shapes.graph.rows();
  RowBuffers in_lists{gpu, "in-lists", shapes.in_lists()};
  Buffer<int> levels = gpu.output<int>("levels", {nodes});
  Buffer<int> parents = gpu.output<int>("parents", {nodes});
  Array<std::int64_t> ids;

  void upload(const Input& input) override {
    in_lists.upload(input.in_lists());
    ids = input.graph.ids();
  }

  void start() { gpu.launch<reach_source_only>(thread_per(nodes), shapes.source, levels, parents); }

  Output download() final { return {.levels = levels.download(), .parents = parents.download(), .ids = ids}; }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::bfs

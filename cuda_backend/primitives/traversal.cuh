// Goes through a graph in rounds: the edges of one frontier choose the nodes of the next. One launch runs all
// the rounds, since there may be thousands, each with less work than a launch costs.
#pragma once

#include <algorithm>
#include <climits>

#include "primitives/frontier.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// The counters that blocks share, each in a cache line of its own.
struct Progress {
  struct alignas(128) Counter {
    unsigned long long value;
  };

  Counter shares_taken;
  Counter shares_done;
  /// A round reads one, adds to the next, and clears the third.
  Counter tallies[3];
  int rounds_done;
};

struct Frontiers {
  Span<Frontier::Slot> even;
  Span<Frontier::Slot> odd;
  Span<Progress> progress;

  __device__ Frontier of(unsigned round) const {
    return {round % 2 == 0 ? even : odd, &progress[0].tallies[round % 3].value};
  }
};

inline constexpr int nodes_per_lane = 8;

/// Queues the nodes that `chooses` is true of. Each lane has several, so that the warps need few atomics.
template <class Chooses>
__global__ void queue_nodes(Rows lists, Chooses chooses, Frontiers frontiers) {
  const Index first = (thread_index() - lane_index()) * nodes_per_lane + lane_index();
  bool is_chosen[nodes_per_lane];
#pragma unroll
  for (int i = 0; i < nodes_per_lane; ++i) {
    const Index node = first + i * warp_size;
    is_chosen[i] = node < lists.count() && chooses(static_cast<int>(node));
  }
  Row chosen[nodes_per_lane];
  Tally mine = 0;
#pragma unroll
  for (int i = 0; i < nodes_per_lane; ++i) {
    chosen[i] = is_chosen[i] ? lists[first + i * warp_size] : Row{};
    mine += tally_of(chosen[i]);
  }
  const Frontier frontier = frontiers.of(0);
  Tally place = frontier.reserve(mine);
#pragma unroll
  for (int i = 0; i < nodes_per_lane; ++i)
    place = frontier.put(place, static_cast<int>(first + i * warp_size), chosen[i]);
}

template <class Visit>
__global__ void visit_edges(Rows lists, Visit visit, Frontiers frontiers) {
  const Frontier frontier = frontiers.of(0);
  frontier.for_each_edge(lists, *frontier.tally, static_cast<int>(thread_index() / warp_size),
                         static_cast<int>(thread_count() / warp_size), [&](Edge edge, bool is_edge) {
                           if (is_edge) visit(edge);
                         });
}

/// A part of one round's edges. A round has as many shares as the launch has blocks.
struct RoundShare {
  int round;
  int number;
  Tally frontier_size;
};

/// A barrier across the launch: takes the next share, and waits until the rounds before it are done. Shares
/// are taken in order and by running blocks only, so the wait ends even if some blocks have not started.
__device__ inline RoundShare next_share(Frontiers frontiers, bool has_done_one) {
  Progress& progress = frontiers.progress[0];
  const unsigned long long taken = atomicAdd(&progress.shares_taken.value, 1);
  if (has_done_one) {
    __threadfence();
    atomicAdd(&progress.shares_done.value, 1);
  }
  const auto round = static_cast<int>(taken / gridDim.x);
  const unsigned long long before_round = static_cast<unsigned long long>(round) * gridDim.x;
  while (peek(progress.shares_done.value) < before_round) pause();
  __threadfence();
  return {round, static_cast<int>(taken - before_round), *frontiers.of(round).tally};
}

inline constexpr int round_threads = 512;

template <class Reaches>
__global__ void __launch_bounds__(round_threads)
    run_rounds(Rows lists, Reaches reaches, int most_edges, Frontiers frontiers) {
  __shared__ RoundShare shared;
  for (bool has_done_one = false;; has_done_one = true) {
    if (threadIdx.x == 0) shared = next_share(frontiers, has_done_one);
    __syncthreads();
    const RoundShare share = shared;
    const bool leads = share.number == 0 && threadIdx.x == 0;
    if (share.frontier_size == 0 || edges_in(share.frontier_size) > most_edges) {
      if (leads) frontiers.progress[0].rounds_done = share.round;
      return;
    }
    if (leads) *frontiers.of(share.round + 2).tally = 0;

    const Frontier next = frontiers.of(share.round + 1);
    const auto visit = [&](Edge edge, bool is_edge) {
      const Row list = lists[edge.to];  // Loaded while `reaches` waits for its atomics.
      const Row queued = is_edge && reaches(edge, list, share.round) ? list : Row{};
      next.put(next.reserve(tally_of(queued)), edge.to, queued);
    };
    // Numbered so that a small frontier is spread over all the multiprocessors.
    const auto blocks = static_cast<int>(gridDim.x);
    frontiers.of(share.round)
        .for_each_edge(lists, share.frontier_size, warp_index() * blocks + share.number,
                       round_threads / warp_size * blocks, visit);
    __syncthreads();
  }
}

class Traversal {
 public:
  struct Stop {
    int rounds;
    /// Of the frontier that it stopped at.
    int edges;
  };

  Traversal(Workspace& gpu, const SparseMatrix& form)
      : gpu_(gpu),
        blocks_(std::clamp<Index>(ceil_div(form.entries(), 8 * round_threads), 1, gpu.multiprocessors())),
        even_(gpu.scratch<Frontier::Slot>("even frontier", {std::min(form.rows(), form.entries())})),
        odd_(gpu.scratch<Frontier::Slot>("odd frontier", even_.shape())),
        progress_(gpu.scratch<Progress>("progress", {1})) {}

  /// Makes the first frontier of the nodes that `chooses(node)` is true of, with their edges in `lists`.
  template <class Chooses>
  void start_from(Rows lists, Chooses chooses) {
    lists_ = lists;
    gpu_.fill_bytes(progress_.span());
    gpu_.launch<queue_nodes<Chooses>>(
        thread_per(ceil_div(lists.count(), warp_size * nodes_per_lane) * warp_size), lists, chooses,
        frontiers());
  }

  /// Calls `visit(edge)` for each edge of the first frontier.
  template <class Visit>
  void visit(Visit visit) const {
    gpu_.launch<visit_edges<Visit>>({.blocks = 8 * blocks_, .threads = 256}, lists_, visit, frontiers());
  }

  /// Calls `reaches(edge, list of edge.to, round)` for each edge of each frontier. It must be true once at
  /// most for a node, which then joins the next frontier. Stops at a frontier with no edges, or more than
  /// `most_edges`.
  template <class Reaches>
  void run(Reaches reaches, int most_edges = INT_MAX) const {
    gpu_.launch<run_rounds<Reaches>>({.blocks = blocks_, .threads = round_threads}, lists_, reaches,
                                     most_edges, frontiers());
  }

  /// Waits for `run`.
  Stop stop() const {
    const Progress progress = gpu_.read(progress_.span()).front();
    return {progress.rounds_done, edges_in(progress.tallies[progress.rounds_done % 3].value)};
  }

 private:
  Frontiers frontiers() const { return {even_, odd_, progress_}; }

  Workspace& gpu_;
  Index blocks_;
  Buffer<Frontier::Slot> even_;
  Buffer<Frontier::Slot> odd_;
  Buffer<Progress> progress_;
  Rows lists_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

// A queue of nodes whose edges are shared out evenly: a lane for each edge, whichever node it belongs to.
#pragma once

#include <algorithm>
#include <climits>

#include "primitives/block_scan.cuh"
#include "primitives/reduce_operations.cuh"
#include "primitives/sparse_rows.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {

/// A number of nodes in the high half, and of their edges in the low half. One atomicAdd of it gives a node
/// both its place in the queue and the number of edges before it, so the queue needs no scan.
using Tally = unsigned long long;

constexpr int nodes_in(Tally tally) { return static_cast<int>(tally >> 32); }
constexpr int edges_in(Tally tally) { return static_cast<int>(tally & 0xffffffffU); }

/// A node without edges is never queued.
__device__ inline Tally tally_of(Row list) {
  return list.length() == 0 ? 0 : (Tally{1} << 32) + list.length();
}

struct Edge {
  int from;
  int to;
  int entry;
};

struct Frontier {
  struct Slot {
    int node;
    /// The edges of this node and of all before it.
    int edges_so_far;
    /// Added to an edge's number in the frontier, it gives the entry in the graph.
    int to_entry;
  };

  Span<Slot> slots;
  Tally* tally;

  /// Makes room for what each lane has to add, with one atomic for the warp. All lanes must call it.
  __device__ Tally reserve(Tally mine) const {
    if (!__any_sync(all_lanes, mine != 0 ? 1 : 0)) return 0;
    const Scanned<Tally> lanes = exclusive_scan_warp(Sum<std::uint32_t>{}, mine);
    const Tally before_warp = lane_index() == 0 ? atomicAdd(tally, lanes.total) : 0;
    return __shfl_sync(all_lanes, before_warp, 0) + lanes.before;
  }

  /// Fills a reserved place, and returns the next.
  __device__ Tally put(Tally place, int node, Row list) const {
    if (list.length() > 0)
      slots[nodes_in(place)] = {node, edges_in(place) + list.length(), list.first - edges_in(place)};
    return place + tally_of(list);
  }

  /// The slot that an edge belongs to. The warp tries 32 at once: first those round where it would be if all
  /// nodes had as many edges, as in a mesh, and then evenly spaced ones.
  __device__ int slot_of(int edge, Tally size) const {
    int low = 0;
    int high = nodes_in(size) - 1;
    const float share = static_cast<float>(edge) / static_cast<float>(edges_in(size));
    int first = max(static_cast<int>(share * static_cast<float>(high)) - warp_size / 2, 0);
    for (int stride = 1; low < high; first = low, stride = (high - low + warp_size - 1) / warp_size) {
      const int tried = first + lane_index() * stride;
      const int passed =
          __popc(__ballot_sync(all_lanes, tried < high && slots[tried].edges_so_far <= edge ? 1 : 0));
      if (passed > 0) low = first + (passed - 1) * stride + 1;
      if (passed < warp_size) high = min(high, first + passed * stride);
    }
    return low;
  }

  /// Goes through one warp's share of the edges, 32 at a time. All lanes call `visit(edge, is_edge)`
  /// together, also those past the last edge.
  template <class Visit>
  __device__ void for_each_edge(Rows lists, Tally size, int warp, int warps, const Visit& visit) const {
    const int edges = edges_in(size);
    const Index share = Index{(edges - 1) / (warps * warp_size) + 1} * warp_size;
    if (warp * share >= edges) return;
    const auto start = static_cast<int>(warp * share);
    const auto end = static_cast<int>(std::min<Index>(start + share, edges));

    int slot = slot_of(start, size);
    for (int first = start; first < end; first += warp_size) {
      // 32 edges have at most 32 nodes. Each lane loads one, and searches the other lanes for its edge's.
      const bool has_slot = slot + lane_index() < nodes_in(size);
      const Slot loaded = has_slot ? slots[slot + lane_index()] : Slot{0, INT_MAX, 0};
      const int edge = min(first + lane_index(), end - 1);
      int owner = 0;
#pragma unroll
      for (int step = warp_size / 2; step > 0; step /= 2) {
        if (__shfl_sync(all_lanes, loaded.edges_so_far, owner + step - 1) <= edge) owner += step;
      }
      const int from = __shfl_sync(all_lanes, loaded.node, owner);
      const int entry = edge + __shfl_sync(all_lanes, loaded.to_entry, owner);
      slot += __popc(__ballot_sync(all_lanes, loaded.edges_so_far <= first + warp_size));
      visit(Edge{from, lists.indices[entry], entry}, first + lane_index() < end);
    }
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

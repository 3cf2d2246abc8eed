// A warp takes its tile down a BoxTree of the sites, the nearest box first. Each lane tests one of a node's
// 32 children against the whole tile, and only those that pass are tried by the cells.
#pragma once

#include <algorithm>

#include "algorithms/voronoi/rival.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi {

/// The whole warp makes it and calls it. The tree has more than 32 sites.
class SiteSearch {
 public:
  __device__ SiteSearch(const WarpTile& tile, const BoxNodes<2>& nodes)
      : tile_(tile), nodes_(nodes), rival_(tile.area()) {
    for (std::uint64_t& nearest : nearest_) nearest = ranked(beyond_reach, 0);
  }

  /// Each turn of the loop uses up a box or leaves one.
  __device__ void run() {
    const BoxLevels& levels = nodes_.levels;
    int level = levels.count - 1;
    int first_child = 0;
    // A bit for each level down to the present one: whether this lane's child was taken or dropped.
    unsigned finished = 0;
    while (level < levels.count) {
      const int first_node = levels.starts[level] + first_child;
      const bool is_waiting = (finished >> level & 1) == 0 && first_child + lane_index() < levels.size(level);
      // Asked anew in each turn, since the sites found meanwhile drop most of the boxes that wait.
      const unsigned own_turn = is_waiting ? turn_of(nodes_.boxes[first_node + lane_index()]) : never;
      const unsigned turn = least_in_warp(own_turn);
      if (turn == never) {
        finished &= ~(1U << level++);
        first_child = first_child / warp_size / warp_size * warp_size;
        continue;
      }
      if (own_turn == turn || own_turn == never) finished |= 1U << level;

      const auto lane = static_cast<int>(turn % warp_size);
      if (!could_improve_a_cell(first_node + lane)) continue;
      const int first_grandchild = (first_child + lane) * warp_size;
      if (level == 1) {
        try_sites(first_grandchild);
      } else {
        --level;
        first_child = first_grandchild;
      }
    }
  }

  __device__ std::int32_t label(int cell) const { return static_cast<std::int32_t>(nearest_[cell]); }
  __device__ float squared(int cell) const { return __uint_as_float(nearest_[cell] >> 32); }

 private:
  static constexpr int cells = WarpTile::cells_per_lane;
  static constexpr unsigned never = ~0U;

  /// A distance's bits above a site's number, so that one comparison also settles ties.
  __device__ static std::uint64_t ranked(float squared, unsigned label) {
    return std::uint64_t{__float_as_uint(squared)} << 32 | label;
  }

  /// Nearer boxes come first. The order need not be exact, so the last five bits hold the lane.
  __device__ unsigned turn_of(const Box<2>& box) const {
    const float gap = SquaredDistances<false>::least(box, tile_.area());
    if (gap > worst_ || rival_.beats(box)) return never;
    return __float_as_uint(gap) / warp_size * warp_size + lane_index();
  }

  /// Only this test knows the sites' numbers, and so drops further copies of one point.
  __device__ bool could_improve_a_cell(int node) const {
    const Box<2> box = nodes_.boxes[node];
    const unsigned least_label = nodes_.labels[node];
    bool could = false;
#pragma unroll
    for (int cell = 0; cell < cells; ++cell)
      could |= ranked(squared_distance(box, tile_.centre(cell)), least_label) < nearest_[cell];
    return __any_sync(all_lanes, could ? 1 : 0) != 0;
  }

  /// The 32 sites from `first` on. Lanes past the last site repeat it.
  __device__ void try_sites(int first) {
    const int own = min(first + lane_index(), nodes_.levels.size(0) - 1);
    const float2 site{nodes_.boxes[own].low[0], nodes_.boxes[own].low[1]};
    const unsigned label = nodes_.labels[own];
    rival_.choose_among(site);
    const bool is_candidate = squared_distance(tile_.area(), site) <= worst_ && !rival_.beats(site);
    unsigned candidates = __ballot_sync(all_lanes, is_candidate ? 1 : 0);
    while (candidates != 0) {
      const int lane = 31 - __clz(candidates);
      candidates ^= 1U << lane;
      try_site({__shfl_sync(all_lanes, site.x, lane), __shfl_sync(all_lanes, site.y, lane)},
               __shfl_sync(all_lanes, label, lane));
    }

    float own_worst = 0;
#pragma unroll
    for (int cell = 0; cell < cells; ++cell) own_worst = fmaxf(own_worst, squared(cell));
    worst_ = __uint_as_float(~least_in_warp(~__float_as_uint(own_worst)));
  }

  __device__ void try_site(float2 site, unsigned label) {
#pragma unroll
    for (int cell = 0; cell < cells; ++cell)
      nearest_[cell] = std::min(nearest_[cell], ranked(squared_distance(site, tile_.centre(cell)), label));
  }

  const WarpTile& tile_;
  const BoxNodes<2>& nodes_;
  Rival rival_;
  std::uint64_t nearest_[cells];
  /// Every cell of the tile has found a site within this squared distance.
  float worst_ = beyond_reach;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi

// Drops sites by comparing them with one good site, the rival, at a tile's four corners. This is the
// filtering of Kanungo and others (2002). The difference between two sites' squared distances is linear in
// the place, so a site that loses at every corner loses in the whole tile, however far away both are.
#pragma once

#include <cfloat>

#include "algorithms/voronoi/job.cuh"
#include "primitives/lowest_function.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi {

__device__ inline float squared_distance(float2 site, float2 place) {
  return squared_length(site.x - place.x, site.y - place.y);
}

/// No point of the box is nearer, even after rounding.
__device__ inline float squared_distance(const Box<2>& box, float2 place) {
  return SquaredDistances<false>::least(box, {{place.x, place.y}, {place.x, place.y}});
}

class Rival {
 public:
  /// It beats nothing until one is chosen.
  __device__ explicit Rival(const Box<2>& tile) : tile_(tile) {}

  /// Each lane offers a site. Of all so far, the rival is the one whose farthest corner is nearest.
  __device__ void choose_among(float2 own_site) {
    float own_reach = 0;
    for (int i = 0; i < corners; ++i) own_reach = fmaxf(own_reach, squared_distance(own_site, corner(i)));
    const float reach = __uint_as_float(least_in_warp(__float_as_uint(own_reach)));
    if (reach >= reach_) return;
    reach_ = reach;

    const int lane = __ffs(__ballot_sync(all_lanes, own_reach == reach ? 1 : 0)) - 1;
    const float2 site{__shfl_sync(all_lanes, own_site.x, lane), __shfl_sync(all_lanes, own_site.y, lane)};
    // Rounded distances are not quite linear. Each is off by up to 2 epsilons, and by two squares that were
    // flushed to 0. The argument takes four of them: both sites', at a corner and at a cell.
    const float margin = 16 * (FLT_EPSILON * reach + FLT_MIN);
    for (int i = 0; i < corners; ++i) limits_[i] = squared_distance(site, corner(i)) + margin;
  }

  /// Whether the rival is nearer to every cell than a site is, or than each site in a box.
  template <class SiteOrBox>
  __device__ bool beats(const SiteOrBox& other) const {
    bool everywhere = true;
    for (int i = 0; i < corners; ++i) everywhere &= squared_distance(other, corner(i)) > limits_[i];
    return everywhere;
  }

 private:
  static constexpr int corners = 4;

  __device__ float2 corner(int i) const {
    return {i % 2 == 0 ? tile_.low[0] : tile_.high[0], i / 2 == 0 ? tile_.low[1] : tile_.high[1]};
  }

  Box<2> tile_;
  /// The squared distance to the rival's farthest corner.
  float reach_ = beyond_reach;
  float limits_[corners] = {beyond_reach, beyond_reach, beyond_reach, beyond_reach};
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi

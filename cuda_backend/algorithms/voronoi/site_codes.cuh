// The order in which sites are sorted, so that neighbours in the list are neighbours in the plane.
#pragma once

#include "algorithms/voronoi/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi {

/// From 0 to 65,535. Half of these steps are even, and cover the grid. The others grow as floats do, so that
/// a far-away site does not press all the rest into one step.
__device__ inline unsigned step_of(float coordinate, float grid_reach) {
  const float reaches = fabsf(coordinate) / grid_reach;
  const int outwards = reaches < 1 ? static_cast<int>(16384 * reaches)
                                   : 16384 + ((__float_as_int(reaches) - __float_as_int(1)) >> 14);
  return coordinate < 0 ? 32767 - outwards : 32768 + outwards;
}

/// How far along Hilbert's curve two steps lie. Unlike Morton's order it never jumps, so the boxes around its
/// stretches overlap less.
__device__ inline unsigned hilbert_code(unsigned x, unsigned y) {
  unsigned code = 0;
  for (int bit = 15; bit >= 0; --bit) {
    // The curve takes the quarters in the order lower left, upper left, upper right, lower right.
    const unsigned right = x >> bit & 1;
    const unsigned upper = y >> bit & 1;
    code = code << 2 | right << 1 | (right ^ upper);
    if (upper == 1) continue;
    // In each lower quarter it is mirrored in a diagonal.
    const unsigned old_x = x;
    x = right == 1 ? ~y : y;
    y = right == 1 ? ~old_x : old_x;
  }
  return code;
}

static __global__ void encode_sites(Diagram diagram, Span<unsigned> codes) {
  if (thread_index() >= codes.size) return;
  // The grid lies around the origin, and every site within 2^32 times the least reach.
  const float grid_reach =
      fmaxf(fmaxf(diagram.xs[diagram.xs.size - 1], diagram.ys[diagram.ys.size - 1]), 1e-10F);
  const float2 site = diagram.sites[thread_index()];
  codes[thread_index()] = hilbert_code(step_of(site.x, grid_reach), step_of(site.y, grid_reach));
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi

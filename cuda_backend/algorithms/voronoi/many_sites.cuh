// For many sites: sorts them into a tree of boxes, of which each cell meets only a few.
#pragma once

#include "algorithms/voronoi/job.cuh"
#include "primitives/lowest_function.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi {

/// From 0 to 65,535. Half of these steps are even, and cover the grid. The others grow as floats do, so that
/// a far-away site does not press all the rest into one step.
__device__ inline unsigned step_of(float coordinate, float grid_reach) {
  const float reaches = fabsf(coordinate) / grid_reach;
  const int outwards = reaches < 1 ? static_cast<int>(16384 * reaches)
                                   : 16384 + ((__float_as_int(reaches) - __float_as_int(1)) >> 14);
  return coordinate < 0 ? 32767 - outwards : 32768 + outwards;
}

static __global__ void encode_sites(Diagram diagram, Span<unsigned> codes) {
  if (thread_index() >= codes.size) return;
  // The grid lies around the origin, and every site within 2^32 times the least reach.
  const float grid_reach =
      fmaxf(fmaxf(diagram.xs[diagram.xs.size - 1], diagram.ys[diagram.ys.size - 1]), 1e-10F);
  const float2 site = diagram.sites[thread_index()];
  codes[thread_index()] =
      spread_bits<2>(step_of(site.x, grid_reach)) | spread_bits<2>(step_of(site.y, grid_reach)) << 1;
}

static __global__ void label_by_tree(Diagram diagram, const __grid_constant__ BoxNodes<2> sites) {
  const WarpTile tile(diagram.xs, diagram.ys);
  Lowest nearest[WarpTile::cells_per_lane];
  tile.find_lowest<SquaredDistances<false>>(sites, nearest);
#pragma unroll
  for (int cell = 0; cell < WarpTile::cells_per_lane; ++cell) {
    if (!tile.has(cell)) continue;
    diagram.labels(tile.row(cell), tile.column()) = static_cast<std::int32_t>(nearest[cell].label());
    diagram.distance(tile.row(cell), tile.column()) = sqrtf(nearest[cell].value()) * diagram.unscale;
  }
}

class ManySites final : public VoronoiJob {
 public:
  ManySites(Workspace& gpu, const Input& shapes)
      : VoronoiJob(gpu, shapes),
        codes_(gpu.scratch<unsigned>("codes", {shapes.points.rows()})),
        tree_(gpu, codes_.size()) {}

  void compute() override {
    const Diagram whole = diagram();
    gpu_.launch<encode_sites>(thread_per(codes_.size()), whole, codes_);
    const BoxNodes<2> nodes = tree_.build({whole.sites.as<float>()}, codes_);
    gpu_.launch<label_by_tree>(WarpTile::launch_for(whole.xs.size, whole.ys.size), whole, nodes);
  }

 private:
  Buffer<unsigned> codes_;
  BoxTree<2> tree_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi

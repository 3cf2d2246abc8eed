// For many sites: sorts them into a tree of boxes, of which each cell meets only a few.
#pragma once

#include "algorithms/voronoi/job.cuh"
#include "algorithms/voronoi/site_codes.cuh"
#include "algorithms/voronoi/site_search.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi {

static __global__ void label_by_tree(Diagram diagram, const __grid_constant__ BoxNodes<2> sites) {
  const WarpTile tile(diagram.xs, diagram.ys);
  SiteSearch search(tile, sites);
  search.run();
#pragma unroll
  for (int cell = 0; cell < WarpTile::cells_per_lane; ++cell) {
    if (!tile.has(cell)) continue;
    diagram.labels(tile.row(cell), tile.column()) = search.label(cell);
    diagram.distance(tile.row(cell), tile.column()) = sqrtf(search.squared(cell)) * diagram.unscale;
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

// For many sites: sorts them into a tree of boxes, of which each cell meets only a few.
#pragma once

#include "algorithms/voronoi/job.cuh"
#include "primitives/lowest_function.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi {

static __global__ void label_by_tree(Diagram diagram, BoxNodes<2> sites) {
  const WarpTile tile(diagram.xs, diagram.ys);
  Lowest nearest[WarpTile::cells_per_lane];
  tile.find_lowest<SquaredDistances<false>>(sites, nearest);
  for (int cell = 0; cell < WarpTile::cells_per_lane; ++cell) {
    if (!tile.has(cell)) continue;
    diagram.labels(tile.row(cell), tile.column()) = static_cast<std::int32_t>(nearest[cell].label());
    diagram.distance(tile.row(cell), tile.column()) = sqrtf(nearest[cell].value()) * diagram.unscale;
  }
}

class ManySites final : public VoronoiJob {
 public:
  ManySites(Workspace& gpu, const Input& shapes)
      : VoronoiJob(gpu, shapes), tree_(gpu, shapes.points.rows()) {}

  void compute() override {
    const Diagram whole = diagram();
    gpu_.launch<label_by_tree>(WarpTile::launch_for(whole.xs.size, whole.ys.size), whole,
                               tree_.build({whole.sites.as<float>()}));
  }

 private:
  BoxTree<2> tree_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi

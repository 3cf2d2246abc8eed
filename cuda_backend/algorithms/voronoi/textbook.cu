// One thread for each cell, which tries every site.
#include "algorithms/voronoi/job.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi {
namespace {

__global__ void label_cells(Diagram diagram) {
  const int row = thread_index() / diagram.labels.width;
  const int column = thread_index() % diagram.labels.width;
  if (row >= diagram.labels.height) return;

  const float x = diagram.xs[column];
  const float y = diagram.ys[row];
  float least = beyond_reach;
  int nearest = 0;
  for (int site = 0; site < diagram.sites.size; ++site) {
    const float2 point = diagram.sites[site];
    const float squared = squared_length(x - point.x, y - point.y);
    if (squared < least) {
      least = squared;
      nearest = site;
    }
  }
  diagram.labels(row, column) = nearest;
  diagram.distance(row, column) = sqrtf(least) * diagram.unscale;
}

class Textbook final : public VoronoiJob {
 public:
  using VoronoiJob::VoronoiJob;

  void compute() override {
    const Diagram whole = diagram();
    gpu_.launch<label_cells>(thread_per(whole.xs.size * whole.ys.size), whole);
  }
};

}  // namespace

Variant textbook() {
  return variant.job<Textbook>({.name = "textbook", .idea = "a thread for each cell tries every site"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::voronoi

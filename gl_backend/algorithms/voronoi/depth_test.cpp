// No loop and no comparison: the rasteriser takes the lower envelope of one surface for each site.
#include "algorithms/voronoi/job.hpp"

namespace gpuduel::gl::voronoi {
namespace {

class ByDepthTest final : public VoronoiJob {
 public:
  ByDepthTest(Workspace& gpu, const Input& shapes)
      : VoronoiJob(gpu, shapes),
        labels_(gpu.output({.name = "labels", .type = ElementType::i32, .shape = shapes.grid.shape()})),
        squared_(gpu.depth_buffer("squared distance", shapes.grid.shape())),
        distance_(gpu.output({.name = "distance", .shape = shapes.grid.shape()})),
        cone_(gpu.program("voronoi/cone.frag")),
        roots_(gpu.program("voronoi/roots.frag")) {}

  void compute() override {
    squared_.fill(1);
    cone_.draw(with_scene({.into = labels_, .instances = site_count_, .depth = DepthTest{squared_}}));
    roots_.draw(
        {.into = distance_, .textures = {{"squared", squared_}}, .uniforms = {{"unscale", unscale_}}});
  }

  Output download() override { return {labels_.download<std::int32_t>(), distance_.download<float>()}; }

 private:
  Texture labels_;
  Texture squared_;
  Texture distance_;
  Program cone_;
  Program roots_;
};

}  // namespace

Variant depth_test() {
  return variant.job<ByDepthTest>(
      {.name = "depth-test", .idea = "a surface for each site; the depth test keeps the lowest"});
}

}  // namespace gpuduel::gl::voronoi

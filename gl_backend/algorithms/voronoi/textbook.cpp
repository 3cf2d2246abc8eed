// One fragment for each cell, which tries every site.
#include <algorithm>

#include "algorithms/voronoi/job.hpp"

namespace gpuduel::gl::voronoi {
namespace {

class Textbook final : public VoronoiJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : VoronoiJob(gpu, shapes),
        labels_(gpu.ping_pong({.name = "labels", .type = ElementType::i32, .shape = shapes.grid.shape()},
                              Role::output)),
        squared_(gpu.ping_pong({.name = "squared distance", .shape = shapes.grid.shape()})),
        distance_(gpu.output({.name = "distance", .shape = shapes.grid.shape()})),
        nearest_(gpu.program("voronoi/nearest.frag")),
        roots_(gpu.program("voronoi/roots.frag")) {}

  void compute() override {
    // A shader's loops are limited, so a pass takes one batch of sites.
    const Index batch = std::min(site_count_, max_turns);
    for (Index first = 0; first < site_count_; first += batch) {
      nearest_.draw(
          with_scene({.into = {labels_.back(), squared_.back()},
                      .textures = {{"labels_so_far", labels_.front()}, {"squared_so_far", squared_.front()}},
                      .uniforms = {{"first_site", first}, {"end_site", std::min(first + batch, site_count_)}},
                      .turns = batch}));
      labels_.swap();
      squared_.swap();
    }
    roots_.draw({.into = distance_,
                 .textures = {{"squared", squared_.front()}},
                 .uniforms = {{"unscale", unscale_}}});
  }

  Output download() override {
    return {labels_.front().download<std::int32_t>(), distance_.download<float>()};
  }

 private:
  PingPong labels_;
  PingPong squared_;
  Texture distance_;
  Program nearest_;
  Program roots_;
};

}  // namespace

Variant textbook() {
  return variant.job<Textbook>({.name = "textbook", .idea = "a fragment for each cell tries every site"});
}

}  // namespace gpuduel::gl::voronoi

// What every variant uploads: the inputs of shaders/voronoi/scene.glsl.
#pragma once

#include <gpuduel/algorithms/voronoi.hpp>
#include <gpuduel/gl.hpp>

#include "algorithms/voronoi/tiles.hpp"
#include "geometry/frame.hpp"

namespace gpuduel::gl::voronoi {

class VoronoiJob : public Job<Voronoi> {
 public:
  VoronoiJob(Workspace& gpu, const Input& shapes)
      : site_count_(shapes.points.rows()),
        size_(shapes.grid.width, shapes.grid.height),
        sites_(gpu.input({.name = "points", .shape = {shapes.points.size()}, .packing = rg})),
        xs_(gpu.input({.name = "column centres", .shape = {shapes.grid.width}})),
        ys_(gpu.input({.name = "row centres", .shape = {shapes.grid.height}})) {}

  void upload(const Input& input) override {
    const PlacedGrid placed(input.points, input.grid, input.bounds);
    sites_.upload(placed.points);
    xs_.upload(placed.xs);
    ys_.upload(placed.ys);
    unscale_ = placed.unscale;
    tile_width_ = tile_width_for(placed);
  }

 protected:
  /// The same pass, with the sites and the cell centres.
  Pass with_scene(Pass pass) const {
    pass.textures.insert(pass.textures.end(), {{"sites", sites_}, {"xs", xs_}, {"ys", ys_}});
    pass.uniforms.emplace_back("size", size_);
    return pass;
  }

  Index site_count_;
  float unscale_ = 1;
  int tile_width_ = square_tile;

 private:
  glm::ivec2 size_;
  Texture sites_;
  Texture xs_;
  Texture ys_;
};

}  // namespace gpuduel::gl::voronoi

#include <gpuduel/algorithms/voronoi.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>

#include "geometry/frame.hpp"

namespace gpuduel::gl {
namespace {

constexpr ElementType i32 = ElementType::i32;

/// The inputs of shaders/voronoi/scene.glsl.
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
  }

 protected:
  /// Draws with the scene, and with up to `batch` sites from `first` on.
  void draw(const Program& program, Index first, Index batch, Pass pass) const {
    pass.textures.insert(pass.textures.end(), {{"sites", sites_}, {"xs", xs_}, {"ys", ys_}});
    pass.uniforms.insert(
        pass.uniforms.end(),
        {{"size", size_}, {"first_site", first}, {"end_site", std::min(first + batch, site_count_)}});
    program.draw(pass);
  }

  Index site_count_;
  float unscale_ = 1;

 private:
  glm::ivec2 size_;
  Texture sites_;
  Texture xs_;
  Texture ys_;
};

/// One fragment for each cell, which tries every site.
class Textbook final : public VoronoiJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : VoronoiJob(gpu, shapes),
        labels_(gpu.ping_pong({.name = "labels", .type = i32, .shape = shapes.grid.shape()}, Role::output)),
        squared_(gpu.ping_pong({.name = "squared distance", .shape = shapes.grid.shape()})),
        distance_(gpu.output({.name = "distance", .shape = shapes.grid.shape()})),
        nearest_(gpu.program("voronoi/nearest.frag")),
        roots_(gpu.program("voronoi/roots.frag")) {}

  void compute() override {
    const Index batch = std::min(site_count_, max_turns);
    for (Index first = 0; first < site_count_; first += batch) {
      draw(nearest_, first, batch,
           {.into = {labels_.back(), squared_.back()},
            .textures = {{"labels_so_far", labels_.front()}, {"squared_so_far", squared_.front()}},
            .turns = batch});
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

/// No loop and no comparison: the rasteriser takes the lower envelope of one surface for each site.
class ByDepthTest final : public VoronoiJob {
 public:
  ByDepthTest(Workspace& gpu, const Input& shapes)
      : VoronoiJob(gpu, shapes),
        labels_(gpu.output({.name = "labels", .type = i32, .shape = shapes.grid.shape()})),
        squared_(gpu.depth_buffer("squared distance", shapes.grid.shape())),
        distance_(gpu.output({.name = "distance", .shape = shapes.grid.shape()})),
        cone_(gpu.program("voronoi/cone.frag")),
        roots_(gpu.program("voronoi/roots.frag")) {}

  void compute() override {
    squared_.fill(1);
    draw(cone_, 0, site_count_, {.into = labels_, .instances = site_count_, .depth = DepthTest{squared_}});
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

/// Each tile marks the few sites that could be nearest to one of its cells, and its cells try only those.
class Tuned final : public VoronoiJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : VoronoiJob(gpu, shapes),
        tiles_across_(ceil_div(shapes.grid.width, tile)),
        masks_per_tile_(
            std::min({ceil_div(site_count_, mask_bits), most_masks, gpu.max_side() / tiles_across_})),
        labels_(gpu.ping_pong(
            {.name = "labels", .type = i32, .shape = shapes.grid.shape(), .packing = blocks}, Role::output)),
        distance_(gpu.ping_pong({.name = "distance", .shape = shapes.grid.shape(), .packing = blocks},
                                Role::output)),
        limits_(gpu.ping_pong(
            {.name = "tile limits", .shape = {ceil_div(shapes.grid.height, tile), tiles_across_}})),
        masks_(gpu.scratch({.name = "candidates",
                            .type = ElementType::u32,
                            .shape = {limits_.front().height(), 4 * tiles_across_ * masks_per_tile_},
                            .packing = rgba})),
        limit_(gpu.program("voronoi/tile_limit.frag", {{"TILE", tile}})),
        mark_(gpu.program("voronoi/tile_candidates.frag", {{"TILE", tile}})),
        nearest_(gpu.program("voronoi/nearest_candidate.frag", {{"TILE", tile}})) {}

  void compute() override {
    const Index batch = masks_per_tile_ * mask_bits;
    for (Index first = 0; first < site_count_; first += batch) {
      draw(limit_, first, batch,
           {.into = limits_.back(), .textures = {{"limits_so_far", limits_.front()}}, .turns = batch});
      limits_.swap();
    }
    for (Index first = 0; first < site_count_; first += batch) {
      draw(mark_, first, batch,
           {.into = masks_,
            .textures = {{"limits", limits_.front()}},
            .uniforms = {{"masks_per_tile", masks_per_tile_}},
            .turns = mask_bits});
      draw(nearest_, first, batch,
           {.into = {labels_.back(), distance_.back()},
            .textures = {{"masks", masks_},
                         {"labels_so_far", labels_.front()},
                         {"squared_so_far", distance_.front()}},
            .uniforms = {{"masks_per_tile", masks_per_tile_},
                         {"is_last", first + batch >= site_count_},
                         {"unscale", unscale_}},
            .turns = batch});
      labels_.swap();
      distance_.swap();
    }
  }

  Output download() override {
    return {labels_.front().download<std::int32_t>(), distance_.front().download<float>()};
  }

 private:
  static constexpr Packing blocks{.channels = 4, .planes = 4};
  static constexpr Index tile = 32;
  static constexpr Index mask_bits = 128;
  static constexpr Index most_masks = 64;

  Index tiles_across_;
  Index masks_per_tile_;
  PingPong labels_;
  /// Squared, until the last batch.
  PingPong distance_;
  PingPong limits_;
  Texture masks_;
  Program limit_;
  Program mark_;
  Program nearest_;
};

}  // namespace

void add_voronoi(Registry& registry) {
  const std::string schedule = "gl_backend/algorithms/voronoi.cpp";
  registry.add(variant.job<Textbook>(
      {"textbook", "a fragment for each cell tries every site", {"shaders/voronoi/nearest.frag", schedule}}));
  registry.add(variant.job<ByDepthTest>({"depth-test",
                                         "a surface for each site; the depth test keeps the lowest",
                                         {"shaders/voronoi/cone.frag", schedule}}));
  registry.add(
      variant.job<Tuned>({"tuned",
                          "each tile culls the sites into bit masks; 16 cells a fragment",
                          {"shaders/voronoi/nearest_candidate.frag", "shaders/voronoi/tile_candidates.frag",
                           "shaders/voronoi/tile_limit.frag", "shaders/voronoi/tile.glsl", schedule}}));
}

}  // namespace gpuduel::gl

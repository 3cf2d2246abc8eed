// Each tile marks the few sites that could be nearest to one of its cells, and its cells try only those.
#include <algorithm>
#include <memory>

#include "algorithms/voronoi/job.hpp"
#include "algorithms/voronoi/many_sites.hpp"

namespace gpuduel::gl::voronoi {
namespace {

class Tuned final : public VoronoiJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : VoronoiJob(gpu, shapes),
        tiles_across_(ceil_div(shapes.grid.width, tile)),
        masks_per_tile_(
            std::min({ceil_div(site_count_, mask_bits), most_masks, gpu.max_side() / tiles_across_})),
        labels_(gpu.ping_pong(
            {.name = "labels", .type = ElementType::i32, .shape = shapes.grid.shape(), .packing = blocks},
            Role::output)),
        distance_(gpu.ping_pong({.name = "distance", .shape = shapes.grid.shape(), .packing = blocks},
                                Role::output)),
        limits_(gpu.ping_pong(
            {.name = "tile limits", .shape = {ceil_div(shapes.grid.height, tile), tiles_across_}})),
        masks_(gpu.scratch({.name = "candidates",
                            .type = ElementType::u32,
                            .shape = {limits_.front().height(), 4 * tiles_across_ * masks_per_tile_},
                            .packing = rgba})),
        nearest_(gpu.program("voronoi/nearest_candidate.frag", {{"TILE", tile}})),
        limit_(gpu.program("voronoi/tile_limit.frag", {{"TILE", tile}})),
        mark_(gpu.program("voronoi/tile_candidates.frag", {{"TILE", tile}})) {}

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
  Program nearest_;
  Program limit_;
  Program mark_;
};

}  // namespace

Variant tuned() {
  return variant.prepared_by<Voronoi>(
      {.name = "tuned", .idea = "each tile culls the sites into bit masks; 16 cells a fragment"},
      [](Workspace& gpu, const Voronoi::Input& shapes) -> std::unique_ptr<AnyJob> {
        // Past this, the masks take nine passes over the whole grid or more, and the pyramid usually two or
        // three.
        constexpr Index most_unsorted = 65536;
        if (shapes.points.rows() > most_unsorted) return std::make_unique<ManySites>(gpu, shapes);
        return std::make_unique<Tuned>(gpu, shapes);
      });
}

}  // namespace gpuduel::gl::voronoi

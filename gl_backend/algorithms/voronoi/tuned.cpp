// Each tile marks the few sites that could be nearest to one of its cells, and its cells try only those.
#include <algorithm>
#include <memory>
#include <utility>

#include "algorithms/voronoi/job.hpp"
#include "algorithms/voronoi/many_sites.hpp"

namespace gpuduel::gl::voronoi {
namespace {

constexpr Index mask_bits = 128;

/// The tiles' shape is not known before the upload.
Index most_tiles(GridSize grid) {
  const auto tiles = [&](int width) {
    return ceil_div(grid.width, width) * ceil_div(grid.height, cells_in_tile / width);
  };
  return std::max({tiles(narrow_tile), tiles(square_tile), tiles(wide_tile)});
}

class Tuned final : public VoronoiJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : VoronoiJob(gpu, shapes),
        masks_per_tile_(ceil_div(site_count_, mask_bits)),
        stored_across_(std::min(ceil_div(shapes.grid.width, square_tile), gpu.max_side() / masks_per_tile_)),
        labels_(gpu.output(
            {.name = "labels", .type = ElementType::i32, .shape = shapes.grid.shape(), .packing = blocks})),
        distance_(gpu.output({.name = "distance", .shape = shapes.grid.shape(), .packing = blocks})),
        limits_(gpu.scratch({.name = "tile limits",
                             .shape = {ceil_div(most_tiles(shapes.grid), stored_across_), stored_across_}})),
        masks_(gpu.scratch({.name = "candidates",
                            .type = ElementType::u32,
                            .shape = {limits_.height(), 4 * stored_across_ * masks_per_tile_},
                            .packing = rgba})),
        nearest_(gpu.program("voronoi/nearest_candidate.frag")),
        limit_(gpu.program("voronoi/tile_limit.frag")),
        mark_(gpu.program("voronoi/tile_candidates.frag")) {}

  void compute() override {
    limit_.draw(with_tiles({.into = limits_, .turns = site_count_}));
    mark_.draw(with_tiles({.into = masks_, .textures = {{"limits", limits_}}, .turns = mask_bits}));
    nearest_.draw(with_tiles({.into = {labels_, distance_},
                              .textures = {{"masks", masks_}},
                              .uniforms = {{"unscale", unscale_}},
                              .turns = site_count_}));
  }

  Output download() override { return {labels_.download<std::int32_t>(), distance_.download<float>()}; }

 private:
  static constexpr Packing blocks{.channels = 4, .planes = 4};

  Pass with_tiles(Pass pass) const {
    pass.uniforms.insert(pass.uniforms.end(),
                         {{"site_count", site_count_},
                          {"tile_size", glm::ivec2(tile_width_, cells_in_tile / tile_width_)},
                          {"stored_across", stored_across_},
                          {"masks_per_tile", masks_per_tile_}});
    return with_scene(std::move(pass));
  }

  Index masks_per_tile_;
  /// How many tiles a row of `limits_` and `masks_` holds.
  Index stored_across_;
  Texture labels_;
  Texture distance_;
  Texture limits_;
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
        // Sorting and walking cost GL more than they cost CUDA. A tile's masks must fit into a row.
        const Index most_unsorted =
            std::min(2 * most_unsorted_sites(shapes.grid), mask_bits * gpu.max_side());
        if (shapes.points.rows() > most_unsorted) return std::make_unique<ManySites>(gpu, shapes);
        return std::make_unique<Tuned>(gpu, shapes);
      });
}

}  // namespace gpuduel::gl::voronoi

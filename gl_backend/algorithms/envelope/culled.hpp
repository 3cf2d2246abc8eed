// The lower and upper envelopes of many functions. Each tile marks the few that could be on the envelope
// there, and its cells try only those.
#pragma once

#include <algorithm>
#include <optional>

#include "algorithms/envelope/job.hpp"

namespace gpuduel::gl::envelope {

class Culled final : public FieldJob {
 public:
  /// Fewer functions or cells do not repay the passes that cull.
  static bool suits(const Workspace& gpu, const Input& shapes) {
    return shapes.side != Envelope::Side::level && shapes.functions.rows() > 128 &&
           element_count(shapes.grid.shape()) >= 1024 &&
           std::max(shapes.grid.width, shapes.grid.height) <= gpu.max_side();
  }

  Culled(Workspace& gpu, const Input& shapes)
      : FieldJob(gpu, shapes),
        size_(shapes.grid.width, shapes.grid.height),
        limits_(gpu.ping_pong(
            {.name = "tile limits", .shape = {ceil_div(size_.y, tile), 2 * tiles_across()}, .packing = rg})),
        masks_per_tile_(std::min({ceil_div(count_, mask_bits), most_masks, gpu.max_side() / tiles_across()})),
        masks_(gpu.scratch({.name = "candidates",
                            .type = ElementType::u32,
                            .shape = {ceil_div(size_.y, tile), 4 * tiles_across() * masks_per_tile_},
                            .packing = rgba})),
        main_side_(gpu.scratch({.name = "main side", .shape = shapes.grid.shape(), .packing = blocks})),
        limit_(gpu.program("envelope/tile_limits.frag", {family_, {"TILE", tile}})),
        mark_(gpu.program("envelope/tile_candidates.frag", {family_, {"TILE", tile}})),
        try_(gpu.program("envelope/candidates.frag", {family_, {"TILE", tile}})),
        show_(gpu.program("envelope/field_of_blocks.frag", {family_})) {
    if (side_ == Envelope::Side::extent)
      least_of_extent_ = gpu.scratch({.name = "least", .shape = shapes.grid.shape(), .packing = blocks});
  }

 private:
  static constexpr Packing blocks{.channels = 4, .planes = 4};
  static constexpr Index tile = 32;
  static constexpr Index mask_bits = 128;
  static constexpr Index most_masks = 64;

  Index tiles_across() const { return ceil_div(size_.x, tile); }
  Index batch() const { return masks_per_tile_ * mask_bits; }

  void fill_field() override {
    for (Index first = 0; first < count_; first += batch()) {
      draw(limit_, first,
           {.into = limits_.back(), .textures = {{"limits_so_far", limits_.front()}}, .turns = batch()});
      limits_.swap();
    }
    for (Index first = 0; first < count_; first += batch()) {
      draw(mark_, first, {.into = masks_, .textures = {{"limits", limits_.front()}}, .turns = mask_bits});
      draw(try_, first,
           {.into = least_of_extent_ ? Targets{main_side_, *least_of_extent_} : Targets(main_side_),
            .textures = {{"masks", masks_}},
            .turns = batch(),
            .blend = first == 0 ? Blend::replace : Blend::min});
    }
    show_.draw({.into = field_,
                .textures = {{"main_side", main_side_},
                             {"least_of_extent", least_of_extent_ ? *least_of_extent_ : main_side_}},
                .uniforms = {{"side", side_}, {"size", size_}, {"unscale", unscale_}}});
  }

  /// Draws with the cell centres, and with the batch of functions from `first` on.
  void draw(const Program& program, Index first, Pass pass) const {
    pass.textures.insert(pass.textures.end(), {{"functions", functions_}, {"xs", xs_}, {"ys", ys_}});
    pass.uniforms = {{"side", side_},
                     {"size", size_},
                     {"masks_per_tile", masks_per_tile_},
                     {"first_function", first},
                     {"end_function", std::min(first + batch(), count_)}};
    program.draw(pass);
  }

  glm::ivec2 size_;
  PingPong limits_;
  Index masks_per_tile_;
  Texture masks_;
  Texture main_side_;
  std::optional<Texture> least_of_extent_;
  Program limit_;
  Program mark_;
  Program try_;
  Program show_;
};

}  // namespace gpuduel::gl::envelope

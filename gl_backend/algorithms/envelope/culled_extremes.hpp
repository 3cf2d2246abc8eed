// The lower and upper envelopes of many functions. Each tile marks the few that could be on the envelope
// there, and its cells try only those.
#pragma once

#include <optional>

#include "algorithms/envelope/tile_job.hpp"

namespace gpuduel::gl::envelope {

class CulledExtremes final : public TileJob {
 public:
  CulledExtremes(Workspace& gpu, const Input& shapes)
      : TileJob(gpu, shapes, tile_side, shapes.grid.height),
        limits_(gpu.ping_pong(for_each_tile("tile limits", ElementType::f32))),
        main_side_(gpu.scratch({.name = "main side", .shape = shapes.grid.shape(), .packing = blocks})),
        limit_(gpu.program("envelope/tile_limits.frag", defines_)),
        try_(gpu.program("envelope/extremes_of_candidates.frag", defines_)),
        show_(gpu.program("envelope/field_of_blocks.frag", {family_})) {
    if (side_ == Envelope::Side::extent)
      least_of_extent_ = gpu.scratch({.name = "least", .shape = shapes.grid.shape(), .packing = blocks});
  }

 private:
  static constexpr Packing blocks{.channels = 4, .planes = 4};
  static constexpr Index tile_side = 32;

  void fill_field() override {
    draw_batches(limit_, limits_);
    for (Index first = 0; first < count_; first += batch()) {
      mark_candidates(first, limits_.front());
      draw(try_, first,
           {.into = least_of_extent_ ? Targets{main_side_, *least_of_extent_} : Targets(main_side_),
            .textures = {{"masks", masks()}},
            .turns = batch(),
            .blend = first == 0 ? Blend::replace : Blend::min});
    }
    show_.draw({.into = field_,
                .textures = {{"main_side", main_side_},
                             {"least_of_extent", least_of_extent_ ? *least_of_extent_ : main_side_}},
                .uniforms = {{"side", side_}, {"size", size_}, {"unscale", unscale_}}});
  }

  PingPong limits_;
  Texture main_side_;
  std::optional<Texture> least_of_extent_;
  Program limit_;
  Program try_;
  Program show_;
};

}  // namespace gpuduel::gl::envelope

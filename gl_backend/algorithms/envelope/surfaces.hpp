// Draws each function as a surface over the cells, for `blending` and `peeling`.
#pragma once

#include <utility>

#include "algorithms/envelope/job.hpp"

namespace gpuduel::gl::envelope {

/// As in shaders/envelope/surface.frag.
enum class Keep { both_sides, between, above, up_to_pivot };

/// One instance for each function. `pick` is the test by which a level finds its next pivot.
template <Keep pick>
class BySurfaces final : public EnvelopeJob {
 public:
  BySurfaces(Workspace& gpu, const Input& shapes)
      : EnvelopeJob(gpu, shapes),
        pivots_(gpu.scratch(
            {.name = is_level() ? "pivots" : "extremes", .shape = {2 * band_size_}, .packing = rg})),
        counts_(gpu.scratch({.name = "counts", .shape = {band_size_}})),
        pick_(surfaces(gpu, is_level() ? pick : Keep::both_sides)),
        count_up_(surfaces(gpu, Keep::up_to_pivot)),
        move_end_(gpu.program("envelope/move_end.frag", {{"FAMILY", 0}})) {
    // A count that sticks at 2^24 still compares rightly with any rank up to there.
    if (is_level() && rank_ > Index{1} << 24)
      throw Unsupported("float blending cannot count to a --k past 2^24");
  }

 private:
  static constexpr bool is_peeling = pick == Keep::above;

  Program surfaces(Workspace& gpu, Keep keep) const {
    return gpu.program("envelope/surface.frag", {family_, {"KEEP", static_cast<Index>(keep)}});
  }

  Pass all_surfaces(Pass pass) const {
    pass.textures.insert(pass.textures.end(), {{"functions", functions_}, {"places", places_}});
    pass.instances = count_;
    return on_band(std::move(pass));
  }

  Found find_extremes() override {
    pivots_.fill(beyond);
    pick_.draw(all_surfaces({.into = pivots_, .blend = Blend::min}));
    return {.values = pivots_, .sign_of_greatest = -1};
  }

  Index find_level() override {
    for (Index passes = 0;; ++passes) {
      pivots_.fill(beyond);
      const Index candidates = pick_.count(all_surfaces({.into = pivots_,
                                                         .textures = {{"brackets", brackets_.front()}},
                                                         .uniforms = {{"is_first", passes == 0}},
                                                         .blend = is_peeling ? Blend::min : Blend::replace}));
      if (candidates == 0) return passes;
      counts_.clear();
      count_up_.draw(all_surfaces({.into = counts_, .textures = {{"pivots", pivots_}}, .blend = Blend::add}));
      move_end_.draw(
          on_band({.into = brackets_.back(),
                   .textures = {{"brackets", brackets_.front()}, {"pivots", pivots_}, {"counts", counts_}},
                   .uniforms = {{"is_first", passes == 0}, {"rank", rank_}, {"is_peeling", is_peeling}}}));
      brackets_.swap();
    }
  }

  Texture pivots_;
  Texture counts_;
  Program pick_;
  Program count_up_;
  Program move_end_;
};

}  // namespace gpuduel::gl::envelope

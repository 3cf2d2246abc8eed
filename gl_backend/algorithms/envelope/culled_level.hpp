// A level of many functions. Within a tile most of them stay wholly below the level or wholly above it, so
// its cells run QuickSelect on the few others. The grid is taken in bands of rows.
#pragma once

#include <algorithm>

#include "algorithms/envelope/tile_job.hpp"
#include "numerics/ordered_key.hpp"

namespace gpuduel::gl::envelope {

class CulledLevel final : public TileJob {
 public:
  CulledLevel(Workspace& gpu, const Input& shapes)
      : TileJob(gpu, shapes, tile_side, rows_in_band(shapes.grid)),
        rank_(rank_of(shapes)),
        band_rows_(rows_in_band(shapes.grid)),
        keys_(gpu.ping_pong(for_each_tile("keys of the limits", ElementType::u32))),
        limits_(gpu.ping_pong(for_each_tile("tile limits", ElementType::f32))),
        brackets_(gpu.ping_pong(for_each_cell("brackets", rgba))),
        next_pivots_(gpu.ping_pong(for_each_cell("next pivots", rg))),
        find_bit_(gpu.program("envelope/level_keys.frag", defines_)),
        limit_(gpu.program("envelope/level_limits.frag", defines_)),
        narrow_(gpu.program("envelope/level_of_candidates.frag", defines_)),
        unsettled_(gpu.program("envelope/unsettled_in_rows.frag")),
        show_(gpu.program("envelope/field_of_rows.frag", {family_})) {}

 private:
  /// The candidates grow with a tile's side, and finding them is shared by its cells.
  static constexpr Index tile_side = 8;

  static Index rows_in_band(GridSize grid) {
    const Index bands = ceil_div(element_count(grid.shape()), most_samples);
    return round_up(ceil_div(grid.height, bands), tile_side);
  }

  TextureSpec for_each_cell(const char* name, Packing packing) const {
    return {.name = name, .shape = {band_rows_, Index{packing.channels} * size_.x}, .packing = packing};
  }

  void fill_field() override {
    passes_ = 1;
    for (first_row_ = 0; first_row_ < size_.y; first_row_ += band_rows_) {
      const Region band{.width = size_.x,
                        .height = static_cast<int>(std::min(band_rows_, size_.y - first_row_))};
      for (Key bit = sign_bit; bit != 0; bit /= 2)
        draw_batches(find_bit_, keys_, {}, {{"bit", bit}, {"rank", rank_}});
      draw_batches(limit_, limits_, {{"keys", keys_.front()}}, {{"rank", rank_}});

      Index passes = 0;
      do {
        narrow_brackets(band, passes++ == 0);
      } while (any_unsettled(band));
      passes_ = std::max(passes_, passes);
      draw_part_of_field(show_, first_row_ * size_.x, Index{band.height} * size_.x,
                         {{"brackets", brackets_.front()}}, {{"width", size_.x}});
    }
  }

  void narrow_brackets(const Region& band, bool is_first) {
    for (Index first = 0; first < count_; first += batch()) {
      if (is_first || count_ > batch()) mark_candidates(first, limits_.front());
      draw(narrow_, first,
           {.into = {brackets_.back(), next_pivots_.back()},
            .textures = {{"masks", masks()},
                         {"limits", limits_.front()},
                         {"brackets", brackets_.front()},
                         {"next_pivots_so_far", next_pivots_.front()}},
            .uniforms = {{"is_start", is_first && first == 0}},
            .turns = batch(),
            .region = band});
      brackets_.swap();
      next_pivots_.swap();
    }
  }

  bool any_unsettled(const Region& band) {
    return unsettled_.count({.into = brackets_.back(),
                             .textures = {{"brackets", brackets_.front()}},
                             .region = band,
                             .writes_colour = false}) > 0;
  }

  Index rank_;
  Index band_rows_;
  PingPong keys_;
  PingPong limits_;
  PingPong brackets_;
  PingPong next_pivots_;
  Program find_bit_;
  Program limit_;
  Program narrow_;
  Program unsettled_;
  Program show_;
};

}  // namespace gpuduel::gl::envelope

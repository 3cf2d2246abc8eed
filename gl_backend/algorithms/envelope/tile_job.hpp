// What the jobs that cull share: square tiles of cells, each with a bit for every function of a batch.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "algorithms/envelope/job.hpp"

namespace gpuduel::gl::envelope {

class TileJob : public FieldJob {
 protected:
  /// The tiles cover `rows` rows of the grid at a time.
  TileJob(Workspace& gpu, const Input& shapes, Index tile_side, Index rows)
      : FieldJob(gpu, shapes),
        size_(shapes.grid.width, shapes.grid.height),
        defines_{family_, {"TILE", tile_side}},
        tiles_across_(ceil_div(size_.x, tile_side)),
        tiles_down_(ceil_div(rows, tile_side)),
        masks_per_tile_(std::min({ceil_div(count_, mask_bits), most_masks, gpu.max_side() / tiles_across_})),
        masks_(gpu.scratch(for_each_tile("candidates", ElementType::u32, masks_per_tile_))),
        mark_(gpu.program("envelope/tile_candidates.frag", defines_)) {}

  TextureSpec for_each_tile(std::string name, ElementType type, Index texels = 1) const {
    return {.name = std::move(name),
            .type = type,
            .shape = {tiles_down_, 4 * tiles_across_ * texels},
            .packing = rgba};
  }

  Index batch() const { return masks_per_tile_ * mask_bits; }

  /// Draws with the cell centres, and with the batch of functions from `first` on.
  void draw(const Program& program, Index first, Pass pass) const {
    pass.textures.insert(pass.textures.end(), {{"functions", functions_}, {"xs", xs_}, {"ys", ys_}});
    pass.uniforms.insert(pass.uniforms.end(), {{"side", side_},
                                               {"size", size_},
                                               {"first_row", first_row_},
                                               {"masks_per_tile", masks_per_tile_},
                                               {"first_function", first},
                                               {"end_function", std::min(first + batch(), count_)},
                                               {"is_last_batch", first + batch() >= count_}});
    program.draw(pass);
  }

  /// Takes each tile through all the functions. A batch reads what the last one wrote as `so_far`.
  void draw_batches(const Program& program, PingPong& results, const std::vector<Binding>& textures = {},
                    const std::vector<Uniform>& uniforms = {}) const {
    for (Index first = 0; first < count_; first += batch()) {
      Pass pass{.into = results.back(), .textures = textures, .uniforms = uniforms, .turns = batch()};
      pass.textures.push_back({"so_far", results.front()});
      draw(program, first, std::move(pass));
      results.swap();
    }
  }

  void mark_candidates(Index first, const Texture& limits) const {
    draw(mark_, first, {.into = masks_, .textures = {{"limits", limits}}, .turns = mask_bits});
  }

  const Texture& masks() const { return masks_; }

  glm::ivec2 size_;
  Defines defines_;
  /// Of the rows that the tiles cover now.
  Index first_row_ = 0;

 private:
  static constexpr Index mask_bits = 128;
  static constexpr Index most_masks = 64;

  Index tiles_across_;
  Index tiles_down_;
  Index masks_per_tile_;
  Texture masks_;
  Program mark_;
};

}  // namespace gpuduel::gl::envelope

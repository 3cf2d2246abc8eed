// Fewer fetches: a fragment compares four points with eight centres at a time, and the labels become a bit
// mask for each centre, which all its columns share.
#include "algorithms/kmeans/job.hpp"

namespace gpuduel::gl::kmeans {
namespace {

class Tuned final : public KMeansJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : KMeansJob(gpu, shapes, rgba),
        masks_per_centre_(layout_.lanes() * lane_length_ / bits_per_texel),
        masks_(gpu.scratch(words("members", u32, 4 * masks_per_centre_ * layout_.slots * layout_.k, rgba))),
        nearest_(gpu.program("kmeans/nearest_tiled.frag", defines_)),
        mark_(gpu.program("kmeans/members.frag", defines_)),
        tally_(gpu.program("kmeans/tally_members.frag", defines_)) {}

 private:
  void try_centres(Index first, Index end) override {
    draw(nearest_, {.into = {labels_.back(), squared_.back()},
                    .textures = {{"labels_so_far", labels_.front()}, {"squared_so_far", squared_.front()}},
                    .uniforms = {{"first_centre", first}, {"end_centre", end}},
                    .turns = (end - first) * turns_per_centre()});
    labels_.swap();
    squared_.swap();
  }

  void tally_lanes(Index first_point) override {
    draw(mark_, {.into = masks_,
                 .textures = {{"labels", labels_.front()}},
                 .uniforms = {{"first_point", first_point}, {"masks_per_centre", masks_per_centre_}},
                 .turns = bits_per_texel / 4});
    draw(tally_, {.into = tallies_.back(),
                  .textures = {{"masks", masks_}, {"tallies", tallies_.front()}},
                  .uniforms = {{"first_point", first_point}, {"lane_length", lane_length_}},
                  .turns = turns_per_tally()});
    tallies_.swap();
  }

  Index masks_per_centre_;
  Texture masks_;
  Program nearest_;
  Program mark_;
  Program tally_;
};

}  // namespace

Variant tuned() {
  return variant.job<Tuned>({"tuned", "4 points by 8 centres a fragment; centres gather by bit masks"});
}

}  // namespace gpuduel::gl::kmeans

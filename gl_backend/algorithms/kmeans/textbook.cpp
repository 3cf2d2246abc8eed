// Lloyd's two steps: each point finds its nearest centre, and each centre moves to the mean of its points.
// Several restarts run side by side, each in a slot of the textures.
#include "algorithms/kmeans/job.hpp"

namespace gpuduel::gl::kmeans {
namespace {

class Textbook final : public KMeansJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : KMeansJob(gpu, shapes, Packing{}),
        nearest_(gpu.program("kmeans/nearest.frag", defines_)),
        tally_(gpu.program("kmeans/tally_lanes.frag", defines_)) {}

 private:
  /// A fragment for each point tries every centre.
  void try_centres(Index first, Index end) override {
    draw(nearest_, {.into = {labels_.back(), squared_.back()},
                    .textures = {{"labels_so_far", labels_.front()}, {"squared_so_far", squared_.front()}},
                    .uniforms = {{"first_centre", first}, {"end_centre", end}},
                    .turns = (end - first) * turns_per_centre()});
    labels_.swap();
    squared_.swap();
  }

  /// The points are cut into lanes. A fragment for each lane, centre and column adds up that centre's points.
  /// KMeansJob::move_centres then adds up the lanes, and divides.
  void tally_lanes(Index first_point) override {
    draw(tally_, {.into = tallies_.back(),
                  .textures = {{"labels", labels_.front()}, {"tallies", tallies_.front()}},
                  .uniforms = {{"first_point", first_point}, {"lane_length", lane_length_}},
                  .turns = turns_per_tally()});
    tallies_.swap();
  }

  Program nearest_;
  Program tally_;
};

}  // namespace

Variant textbook() {
  return variant.job<Textbook>(
      {"textbook", "a fragment for each point tries every centre; each centre gathers its points"});
}

}  // namespace gpuduel::gl::kmeans

// Batcher's bitonic network: a pass of "sort/bitonic.frag" for each step, and a fragment for each key. It
// sorts places, which are keys joined with their positions, and that makes it stable.
#include "algorithms/sort/place_job.hpp"
#include "numerics/places.hpp"

namespace gpuduel::gl::sort {
namespace {

class BitonicJob final : public PlaceJob {
 public:
  BitonicJob(Workspace& gpu, const Input& shapes)
      : PlaceJob(gpu, shapes), step_(gpu.program("sort/bitonic.frag")) {}

 private:
  void sort(PingPong& places) override {
    for (const Index flipped_bits : bitonic_steps(count())) {
      step_.draw({.into = places.back(),
                  .textures = {{"places", places.front()}},
                  .uniforms = {{"count", count()}, {"flipped_bits", flipped_bits}}});
      places.swap();
    }
  }

  Program step_;
};

}  // namespace

Variant textbook() { return variant.job<BitonicJob>({"textbook", "the bitonic network, a pass a step"}); }

}  // namespace gpuduel::gl::sort

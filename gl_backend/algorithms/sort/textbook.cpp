// Batcher's bitonic network: a pass of "sort/bitonic.frag" for each step, and a fragment for each key. It
// sorts places, which are keys joined with their positions, and that makes it stable.
#include "algorithms/sort/job.hpp"
#include "numerics/places.hpp"

namespace gpuduel::gl::sort {
namespace {

class BitonicJob final : public SortJob {
 public:
  BitonicJob(Workspace& gpu, const Input& shapes)
      : SortJob(gpu, shapes),
        places_(
            gpu.ping_pong({.name = "places", .type = ElementType::u64, .shape = {count()}, .packing = rg})),
        find_places_(gpu.program("sort/places.frag", {type_define(shapes.keys.type())})),
        step_(gpu.program("sort/bitonic.frag")),
        gather_(gpu.program("sort/gather.frag")) {}

  void compute() override {
    find_places_.draw({.into = places_.front(), .textures = {{"keys", unsorted()}}});
    for (const Index flipped_bits : bitonic_steps(count())) {
      step_.draw({.into = places_.back(),
                  .textures = {{"places", places_.front()}},
                  .uniforms = {{"count", count()}, {"flipped_bits", flipped_bits}}});
      places_.swap();
    }
    gather_.draw({.into = sorted().targets(),
                  .textures = {{"places", places_.front()}, {"keys", unsorted()}},
                  .uniforms = {{"count", count()}}});
  }

 private:
  PingPong places_;
  Program find_places_;
  Program step_;
  Program gather_;
};

}  // namespace

Variant textbook() { return variant.job<BitonicJob>({"textbook", "the bitonic network, a pass a step"}); }

}  // namespace gpuduel::gl::sort

// What the comparison sorts share. They sort places, which are keys joined with their positions. No two
// places tie, so every method is stable, and none stalls on equal keys.
#pragma once

#include "algorithms/sort/job.hpp"

namespace gpuduel::gl::sort {

/// Two words in a texel: a place, or a segment's start and end.
inline TextureSpec pair_list(std::string name, Index count) {
  return {.name = std::move(name), .type = ElementType::u64, .shape = {count}, .packing = rg};
}

class PlaceJob : public SortJob {
 public:
  PlaceJob(Workspace& gpu, const Input& shapes)
      : SortJob(gpu, shapes),
        places_(gpu.ping_pong(pair_list("places", count()))),
        find_places_(gpu.program("sort/places.frag", {type_define(shapes.keys.type())})),
        gather_(gpu.program("sort/gather.frag")) {}

  void compute() final {
    if (count() == 0) return;
    find_places_.draw({.into = places_.front(), .textures = {{"keys", unsorted()}}});
    sort(places_);
    gather_.draw({.into = sorted().targets(),
                  .textures = {{"places", places_.front()}, {"keys", unsorted()}},
                  .uniforms = {{"count", count()}}});
  }

 private:
  /// Takes at least one place in the front, and leaves the result there.
  virtual void sort(PingPong& places) = 0;

  PingPong places_;
  Program find_places_;
  Program gather_;
};

}  // namespace gpuduel::gl::sort

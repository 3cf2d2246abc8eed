// Quicksort without recursion, after Blelloch (1990): in each round, "sort/split_segments.vert" splits every
// segment of the list round its own pivot. A point for each key learns from a scan how many of its segment go
// left, and the rounds end when an occlusion query finds that no point was drawn.
#include "algorithms/sort/place_job.hpp"
#include "primitives/pyramid_scan.hpp"

namespace gpuduel::gl::sort {
namespace {

class QuickJob final : public PlaceJob {
 public:
  QuickJob(Workspace& gpu, const Input& shapes)
      : PlaceJob(gpu, shapes),
        gpu_(gpu),
        segments_(gpu.ping_pong(pair_list("segments", count()))),
        flags_(gpu.scratch(word_list("flags", count(), rgba))),
        lesser_(gpu.scratch(word_list("lesser keys", count(), rgba))),
        scan_(gpu, count()),
        one_segment_(gpu.program("sort/one_segment.frag")),
        flag_lesser_(gpu.program("sort/flag_lesser.frag")),
        split_(gpu.program({.fragment = "sort/land_in_segment.frag", .vertex = "sort/split_segments.vert"})) {
  }

 private:
  void sort(PingPong& places) override {
    one_segment_.draw({.into = segments_.front(), .uniforms = {{"count", count()}}});
    while (split_segments(places) > 0) {
    }
  }

  /// Returns how many keys were drawn.
  Index split_segments(PingPong& places) {
    flag_lesser_.draw({.into = flags_,
                       .textures = {{"places", places.front()}, {"segments", segments_.front()}},
                       .uniforms = {{"count", count()}}});
    scan_.run(flags_, lesser_);
    // The points read a copy and overwrite the list, so a key that has arrived need not be drawn again.
    gpu_.copy(places.back(), places.front());
    gpu_.copy(segments_.back(), segments_.front());
    return split_.count(
        {.into = {places.front(), segments_.front()},
         .textures = {{"places", places.back()}, {"segments", segments_.back()}, {"lesser", lesser_}},
         .points = count()});
  }

  Workspace& gpu_;
  PingPong segments_;
  Texture flags_;
  Texture lesser_;
  PyramidScan scan_;
  Program one_segment_;
  Program flag_lesser_;
  Program split_;
};

}  // namespace

Variant quick() {
  return variant.job<QuickJob>(
      {"quick", "quicksort, all segments at once by a segmented scan, scattered as points"});
}

}  // namespace gpuduel::gl::sort

// Sample sort: a sorted sample gives 255 splitters, which cut the list into buckets of about one size
// whatever the keys are. The bitonic network of "sort/network_in_segments.frag" then sorts each bucket.
#include "algorithms/sort/bucket_split.hpp"
#include "numerics/places.hpp"

namespace gpuduel::gl::sort {
namespace {

class SampleJob final : public PlaceJob {
 public:
  SampleJob(Workspace& gpu, const Input& shapes)
      : PlaceJob(gpu, shapes),
        picks_(pick_count(count())),
        sample_(gpu.ping_pong(pair_list("sample", picks_))),
        sample_segments_(gpu.scratch(pair_list("the sample's segments", picks_))),
        split_(gpu, count()),
        take_sample_(gpu.program("sort/take_sample.frag")),
        pick_splitters_(gpu.program("sort/pick_splitters.frag", BucketSplit::defines())),
        step_(gpu.program("sort/network_in_segments.frag")) {}

 private:
  void sort(PingPong& places) override {
    take_sample_.draw({.into = {sample_.front(), sample_segments_},
                       .textures = {{"places", places.front()}},
                       .uniforms = {{"picks", picks_}, {"stretch", count() / picks_}}});
    sort_by_network(sample_, sample_segments_, picks_);
    pick_splitters_.draw({.into = split_.splitters(),
                          .textures = {{"sorted_sample", sample_.front()}},
                          .uniforms = {{"picks", picks_}}});
    const Index largest = split_.run(places);
    sort_by_network(places, split_.segments(), largest);
  }

  void sort_by_network(PingPong& places, const Texture& segments, Index largest) const {
    for (const Index flipped_bits : bitonic_steps(largest)) {
      step_.draw({.into = places.back(),
                  .textures = {{"places", places.front()}, {"segments", segments}},
                  .uniforms = {{"count", segments.size()}, {"flipped_bits", flipped_bits}}});
      places.swap();
    }
  }

  Index picks_;
  PingPong sample_;
  Texture sample_segments_;
  BucketSplit split_;
  Program take_sample_;
  Program pick_splitters_;
  Program step_;
};

}  // namespace

Variant sample() {
  return variant.job<SampleJob>(
      {"sample", "sample sort: 256 buckets by a sorted sample, and a network in each"});
}

}  // namespace gpuduel::gl::sort

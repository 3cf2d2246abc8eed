// A point for each value searches the edges for its bin, in "histogram/point.vert", and blending adds one to
// that bin's counter. Only floats can be blended, so the points go in batches that a float can count exactly.
#include <algorithm>

#include "algorithms/histogram/job.hpp"

namespace gpuduel::gl::histogram {
namespace {

class PointsJob final : public HistogramJob {
 public:
  PointsJob(Workspace& gpu, const Input& shapes)
      : HistogramJob(gpu, shapes),
        batch_(gpu.scratch(per_bin("counts of a batch", ElementType::f32))),
        totals_(gpu.ping_pong(per_bin("counts"), Role::output)),
        points_(gpu.program({.fragment = "histogram/one.frag",
                             .defines = {type_define(shapes.values.type())},
                             .vertex = "histogram/point.vert"})),
        add_batch_(gpu.program("histogram/add_batch.frag")) {}

  Output download() override { return {.counts = totals_.front().download<std::uint32_t>()}; }

 private:
  void count_values() override {
    constexpr Index exact_in_a_float = Index{1} << 24;
    const glm::ivec2 target_size(batch_.width(), batch_.height());
    totals_.front().clear();
    for (Index start = 0; start < count(); start += exact_in_a_float) {
      batch_.clear();
      points_.draw(with_bins({.into = batch_,
                              .uniforms = {{"batch_start", start}, {"target_size", target_size}},
                              .turns = turns_per_search,
                              .points = std::min(exact_in_a_float, count() - start),
                              .blend = Blend::add}));
      add_batch_.draw({.into = totals_.back(), .textures = {{"batch", batch_}, {"totals", totals_.front()}}});
      totals_.swap();
    }
  }

  Texture batch_;
  PingPong totals_;
  Program points_;
  Program add_batch_;
};

}  // namespace

Variant textbook() {
  return variant.job<PointsJob>({"textbook", "a point for each value, with additive blending"});
}

}  // namespace gpuduel::gl::histogram

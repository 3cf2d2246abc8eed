// Drops the points that cannot matter. Then a thread or a warp takes four cells, and the points are sliced
// until there are enough threads.
#include <optional>

#include "algorithms/measures/outer_points.cuh"
#include "algorithms/measures/uploads.cuh"
#include "primitives/envelope_engine.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures {
namespace {

class Tuned final : public MeasureJob {
 public:
  Tuned(Workspace& gpu, const measure::Description& measure, const Input& shapes)
      : MeasureJob(gpu, measure, shapes, in_groups.longest_slice),
        engine_(gpu, measure.family(), measure.point_count(shapes), capacity(), dimensions()) {
    if (const Index points = measure.point_count(shapes);
        measure.needs_only_hull && OuterPoints::suits(points))
      outer_.emplace(gpu, points, dimensions());
  }

 private:
  Index drop_inner_points(Index first, Index count, const Box3& box) override {
    return outer_ ? outer_->sift(points_, first, count, box) : count;
  }

  Span<const float4> answer(const Evaluation& evaluation, Span<const float> places,
                            Span<const float> questions) override {
    return engine_.run(evaluation, {outer_ ? outer_->kept() : points_, places, questions});
  }

  EnvelopeEngine engine_;
  std::optional<OuterPoints> outer_;
};

}  // namespace

std::vector<Variant> tuned() {
  return measure::variants_of<Tuned>(
      variant, {.name = "tuned", .idea = "drops inner points, and slices the rest to fill the device"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures

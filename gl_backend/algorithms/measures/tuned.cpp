// Drops the points that cannot matter. Then a fragment takes eight cells, and the points are sliced until
// there are enough fragments. The main pass is "envelope/sweep.frag", which the envelope engine draws.
#include <optional>

#include "algorithms/measures/outer_points.hpp"
#include "algorithms/measures/uploads.hpp"
#include "primitives/envelope_engine.hpp"

namespace gpuduel::gl::measures {
namespace {

class Tuned final : public MeasureJob {
 public:
  Tuned(Workspace& gpu, const measure::Description& measure, const Input& shapes)
      : MeasureJob(gpu, measure, shapes, in_groups.longest_slice),
        engine_(gpu, measure.family(), measure.combines, measure.point_count(shapes), capacity(),
                dimensions()) {
    const Index points = measure.point_count(shapes);
    if (OuterPoints::suits(measure, points, dimensions())) outer_.emplace(gpu, points, dimensions());
  }

 private:
  Index drop_inner_points(Index first, Index count, const Box3& box) override {
    return outer_ ? outer_->sift(points_, first, count, box) : count;
  }

  const Texture& answer(const Evaluation& evaluation) override {
    return engine_.run(evaluation, outer_ ? outer_->kept() : points_, places_, questions_);
  }

  EnvelopeEngine engine_;
  std::optional<OuterPoints> outer_;
};

}  // namespace

std::vector<Variant> tuned() {
  return measure::variants_of<Tuned>(
      variant, {.name = "tuned", .idea = "drops inner points, and slices the rest to fill the device"});
}

}  // namespace gpuduel::gl::measures

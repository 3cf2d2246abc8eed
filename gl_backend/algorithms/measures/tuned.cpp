// A fragment takes eight cells, and the points are sliced until there are enough fragments.
// The main pass is "envelope/sweep.frag", which the envelope engine draws.
#include "algorithms/measures/uploads.hpp"
#include "primitives/envelope_engine.hpp"

namespace gpuduel::gl::measures {
namespace {

class Tuned final : public MeasureJob {
 public:
  Tuned(Workspace& gpu, const measure::Description& measure, const Input& shapes)
      : MeasureJob(gpu, measure, shapes, in_groups.longest_slice),
        engine_(gpu, measure.family(), measure.combines, measure.point_count(shapes), capacity(),
                dimensions()) {}

 private:
  const Texture& answer(const Evaluation& evaluation) override {
    return engine_.run(evaluation, points_, places_, questions_);
  }

  EnvelopeEngine engine_;
};

}  // namespace

std::vector<Variant> tuned() {
  return measure::variants_of<Tuned>(
      variant, {.name = "tuned", .idea = "8 cells a fragment; the points are sliced to fill the device"});
}

}  // namespace gpuduel::gl::measures

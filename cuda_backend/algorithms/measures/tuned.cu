// A thread takes four cells, and the points are sliced until there are enough threads.
#include "algorithms/measures/uploads.cuh"
#include "primitives/envelope_engine.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures {
namespace {

class Tuned final : public MeasureJob {
 public:
  Tuned(Workspace& gpu, const measure::Description& measure, const Input& shapes)
      : MeasureJob(gpu, measure, shapes, in_groups.longest_slice),
        engine_(gpu, measure.family(), measure.point_count(shapes), capacity(), dimensions()) {}

 private:
  Span<const float4> answer(const Evaluation& evaluation) override {
    return engine_.run(evaluation, {points_, places_, questions_});
  }

  EnvelopeEngine engine_;
};

}  // namespace

std::vector<Variant> tuned() {
  return measure::variants_of<Tuned>(
      variant, {.name = "tuned", .idea = "4 cells a thread; the points are sliced to fill the device"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures

#include <gpuduel/cuda.cuh>

#include "algorithms/measures/job.hpp"
#include "primitives/envelope_engine.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET {
namespace {

class MeasureJob final : public measure::DeviceJob {
 public:
  MeasureJob(Workspace& gpu, const measure::Description& measure, const Input& shapes,
             const EvaluationMethod& method)
      : DeviceJob(measure, shapes, method),
        gpu_(gpu),
        engine_(gpu, method, measure.family(), measure.point_count(shapes), capacity()) {}

 private:
  void upload_points(const Array<float>& points) override { engine_.functions.upload(points); }

  std::vector<float> evaluate_batch(const Evaluation& evaluation, std::vector<float> places,
                                    std::vector<float> questions) override {
    gpu_.write(engine_.places.span(), places);
    if (evaluation.combine != Combine::extremes) gpu_.write(engine_.questions.span(), questions);
    return gpu_.read(engine_.run(evaluation).as<float>());
  }

  Workspace& gpu_;
  EnvelopeEngine engine_;
};

}  // namespace

void add_measures(Registry& registry) {
  const std::vector<std::string> sources{"cuda_backend/primitives/envelope_engine.cu",
                                         "cuda_backend/algorithms/measures.cu"};
  measure::add_variants<MeasureJob>(
      registry, variant, {"textbook", "a thread for each cell tries every point", sources}, sample_by_sample);
  measure::add_variants<MeasureJob>(
      registry, variant, {"tuned", "4 cells a thread; the points are sliced to fill the device", sources},
      in_groups);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET

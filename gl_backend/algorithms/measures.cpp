#include <gpuduel/gl.hpp>

#include "algorithms/measures/job.hpp"
#include "primitives/envelope_engine.hpp"

namespace gpuduel::gl {
namespace {

class MeasureJob final : public measure::DeviceJob {
 public:
  MeasureJob(Workspace& gpu, const measure::Description& measure, const Input& shapes,
             const EvaluationMethod& method)
      : DeviceJob(measure, shapes, method),
        points_(gpu.input(function_list(measure.family(), measure.point_count(shapes)))),
        places_(gpu.scratch(place_list(capacity()))),
        questions_(gpu.scratch(quad_list("questions", capacity()))),
        engine_(gpu, method, measure.family(), measure.combines, measure.point_count(shapes), capacity()) {}

 private:
  void upload_points(const Array<float>& points) override { points_.upload(points); }

  std::vector<float> evaluate_batch(const Evaluation& evaluation, std::vector<float> places,
                                    std::vector<float> questions) override {
    places.resize(places_.size());
    questions.resize(questions_.size());
    places_.upload(Array<float>(std::move(places)));
    questions_.upload(Array<float>(std::move(questions)));
    return engine_.run(evaluation, points_, places_, questions_).download<float>().to_vector();
  }

  Texture points_;
  Texture places_;
  Texture questions_;
  EnvelopeEngine engine_;
};

}  // namespace

void add_measures(Registry& registry) {
  const std::vector<std::string> sources{
      "shaders/envelope/sweep.frag", "shaders/envelope/combine.glsl", "shaders/envelope/merge.frag",
      "gl_backend/primitives/envelope_engine.cpp", "gl_backend/algorithms/measures.cpp"};
  measure::add_variants<MeasureJob>(registry, variant,
                                    {"textbook", "a fragment for each cell tries every point", sources},
                                    sample_by_sample);
  measure::add_variants<MeasureJob>(
      registry, variant, {"tuned", "8 cells a fragment; the points are sliced to fill the device", sources},
      in_groups);
}

}  // namespace gpuduel::gl

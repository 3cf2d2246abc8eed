// All that a backend adds to the measures is to evaluate one batch of samples.
#pragma once

#include <optional>
#include <vector>

#include <gpuduel/job.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/measures/measure.hpp"

namespace gpuduel::measure {

class DeviceJob : public Job<ShapeMeasure>, private Evaluator {
 public:
  using Input = ShapeMeasure::Input;
  using Output = ShapeMeasure::Output;

  void upload(const Input& input) final;
  void compute() final;
  Output download() final { return output_; }

 protected:
  DeviceJob(const Description& measure, const Input& shapes, const EvaluationMethod& method);

  /// The most samples in a batch.
  Index capacity() const { return capacity_; }

  virtual void upload_points(const Array<float>& points) = 0;

  /// Takes two floats of place and four of question for each sample, and returns four of answer.
  virtual std::vector<float> evaluate_batch(const Evaluation& evaluation, std::vector<float> places,
                                            std::vector<float> questions) = 0;

 private:
  std::vector<Answer> evaluate(Evaluation evaluation, const std::vector<Sample>& samples) final;

  const Description& measure_;
  Index capacity_;
  Index work_limit_;
  std::optional<Frame> frame_;
  Output output_;
};

/// Adds one variant of every measure.
template <class BackendJob, class BackendWorkspace>
void add_variants(Registry& registry, VariantMaker<BackendWorkspace> maker, const VariantInfo& info,
                  const EvaluationMethod& method) {
  for (const Description& measure : descriptions()) {
    const auto prepare = [&measure, method](Workspace& workspace, const std::any& shapes) {
      return std::unique_ptr<AnyJob>(std::make_unique<BackendJob>(
          dynamic_cast<BackendWorkspace&>(workspace), measure, std::any_cast<const Input&>(shapes), method));
    };
    registry.add(Variant{info, std::string(measure.name), maker.backend, prepare});
  }
}

}  // namespace gpuduel::measure

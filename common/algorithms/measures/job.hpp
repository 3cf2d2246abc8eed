// All that a backend adds to the measures is to evaluate one batch of samples.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <gpuduel/job.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/measures/measure.hpp"

namespace gpuduel::measure {

/// Both textbook forms give a fragment or a thread one sample and a slice of at most so many points. A
/// fragment's loops are limited, and CUDA slices alike so that the two have the same parallelism.
inline constexpr Index textbook_slice = 16384;

class DeviceJob : public Job<ShapeMeasure>, private Evaluator {
 public:
  using Input = ShapeMeasure::Input;
  using Output = ShapeMeasure::Output;

  void upload(const Input& input) final;
  void compute() final;
  Output download() final { return output_; }

 protected:
  DeviceJob(const Description& measure, const Input& shapes, Index longest_slice);

  /// The most samples in a batch.
  Index capacity() const { return capacity_; }

  int dimensions() const { return dimensions_; }

  virtual void upload_points(const Array<float>& points) = 0;

  /// Called before the search, for each set, if the measure needs only its hull. A variant may choose the
  /// points that can matter, for evaluations to try from `first` on in place of the whole set. Returns how
  /// many it kept.
  virtual Index drop_inner_points([[maybe_unused]] Index first, Index count,
                                  [[maybe_unused]] const Box3& box) {
    return count;
  }

  /// Takes words_of_point floats of place and four of question for each sample, and returns four of answer.
  virtual std::vector<float> evaluate_batch(const Evaluation& evaluation, std::vector<float> places,
                                            std::vector<float> questions) = 0;

 private:
  std::vector<Answer> evaluate(Evaluation evaluation, const std::vector<Sample>& samples) final;

  const Description& measure_;
  int dimensions_;
  Index capacity_;
  Index work_limit_;
  std::optional<Frame> frame_;
  /// How many points of each set are evaluated.
  std::array<Index, 2> kept_{};
  Output output_;
};

/// One variant of every measure.
template <class BackendJob, class BackendWorkspace>
std::vector<Variant> variants_of(VariantMaker<BackendWorkspace> maker, const VariantInfo& info) {
  std::vector<Variant> variants;
  for (const Description& measure : descriptions()) {
    const auto prepare = [&measure](Workspace& workspace, const std::any& shapes) {
      return std::unique_ptr<AnyJob>(std::make_unique<BackendJob>(
          dynamic_cast<BackendWorkspace&>(workspace), measure, std::any_cast<const Input&>(shapes)));
    };
    variants.push_back({info, std::string(measure.name), maker.backend, prepare});
  }
  return variants;
}

}  // namespace gpuduel::measure

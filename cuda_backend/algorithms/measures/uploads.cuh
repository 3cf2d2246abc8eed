// Sends the points and each batch of samples to the device, and reads the answers back.
#pragma once

#include <vector>

#include <gpuduel/cuda.cuh>

#include "algorithms/measures/job.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures {

class MeasureJob : public measure::DeviceJob {
 protected:
  MeasureJob(Workspace& gpu, const measure::Description& measure, const Input& shapes, Index longest_slice)
      : DeviceJob(measure, shapes, longest_slice),
        gpu_(gpu),
        points_(gpu.input<float>("functions", {words_of_point(dimensions()) * measure.point_count(shapes)})),
        places_(gpu.scratch<float>("places", {words_of_point(dimensions()) * capacity()})),
        questions_(gpu.scratch<float>("questions", {4 * capacity()})) {}

  /// Returns the answers to `questions_` at `places_`.
  virtual Span<const float4> answer(const Evaluation& evaluation) = 0;

  Workspace& gpu_;
  Buffer<float> points_;
  Buffer<float> places_;
  Buffer<float> questions_;

 private:
  void upload_points(const Array<float>& points) final { points_.upload(points); }

  std::vector<float> evaluate_batch(const Evaluation& evaluation, std::vector<float> places,
                                    std::vector<float> questions) final {
    gpu_.write(places_.span(), places);
    if (evaluation.combine != Combine::extremes) gpu_.write(questions_.span(), questions);
    return gpu_.read(answer(evaluation).as<float>());
  }
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures

// Sends the points and each batch of samples to the device, and reads the answers back.
#pragma once

#include <utility>
#include <vector>

#include "algorithms/measures/job.hpp"
#include "primitives/sample_lists.hpp"

namespace gpuduel::gl::measures {

class MeasureJob : public measure::DeviceJob {
 protected:
  MeasureJob(Workspace& gpu, const measure::Description& measure, const Input& shapes, Index longest_slice)
      : DeviceJob(measure, shapes, longest_slice),
        points_(gpu.input(function_list(measure.family(), measure.point_count(shapes), dimensions()))),
        places_(gpu.scratch(place_list(capacity(), dimensions()))),
        questions_(gpu.scratch(quad_list("questions", capacity()))) {}

  /// Returns the answers to `questions_` at `places_`.
  virtual const Texture& answer(const Evaluation& evaluation) = 0;

  Texture points_;
  Texture places_;
  Texture questions_;

 private:
  void upload_points(const Array<float>& points) final { points_.upload(points); }

  std::vector<float> evaluate_batch(const Evaluation& evaluation, std::vector<float> places,
                                    std::vector<float> questions) final {
    places.resize(places_.size());
    places_.upload(Array<float>(std::move(places)));
    if (evaluation.combine != Combine::extremes) {
      questions.resize(questions_.size());
      questions_.upload(Array<float>(std::move(questions)));
    }
    return answer(evaluation).download<float>().to_vector();
  }
};

}  // namespace gpuduel::gl::measures

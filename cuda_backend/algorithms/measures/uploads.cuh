// Sends the points and each batch of samples to the device, and reads the answers back.
#pragma once

#include <utility>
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
        samples_(
            gpu.scratch<float>("places and questions", {(words_of_point(dimensions()) + 4) * capacity()})) {}

  virtual Span<const float4> answer(const Evaluation& evaluation, Span<const float> places,
                                    Span<const float> questions) = 0;

  Workspace& gpu_;
  Buffer<float> points_;

 private:
  void upload_points(const Array<float>& points) final { points_.upload(points); }

  std::vector<float> evaluate_batch(const Evaluation& evaluation, std::vector<float> places,
                                    std::vector<float> questions) final {
    // One copy takes both. The questions start at a whole float4.
    const Index border = round_up(std::ssize(places), 4);
    std::vector<float> words = std::move(places);
    words.resize(border);
    if (evaluation.combine != Combine::extremes)
      words.insert(words.end(), questions.begin(), questions.end());
    const Span<float> sent = samples_.span();
    gpu_.write(sent, words);
    return gpu_.read(
        answer(evaluation, sent.subspan(0, border), sent.subspan(border, std::ssize(questions))).as<float>());
  }

  Buffer<float> samples_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::measures

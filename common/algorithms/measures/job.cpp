#include "algorithms/measures/job.hpp"

#include <algorithm>

namespace gpuduel::measure {

DeviceJob::DeviceJob(const Description& measure, const Input& shapes, Index longest_slice)
    : measure_(measure),
      dimensions_(dimensions_of(shapes)),
      capacity_(samples_at_once(dimensions_ == 3 ? 16384 : 4096, measure.point_count(shapes), longest_slice)),
      work_limit_(shapes.work_limit) {}

void DeviceJob::upload(const Input& input) {
  std::vector<Array<double>> sets{input.points};
  if (measure_.takes_two_sets) sets.push_back(input.others);
  upload_points(frame_.emplace(measure_, input).placement.floats_of(sets));
}

void DeviceJob::compute() { output_ = refine(measure_, *frame_, work_limit_, *this); }

std::vector<Answer> DeviceJob::evaluate(Evaluation evaluation, const std::vector<Sample>& samples) {
  std::vector<Answer> answers;
  answers.reserve(samples.size());
  for (Index first = 0; first < std::ssize(samples); first += capacity_) {
    evaluation.samples = std::min(capacity_, std::ssize(samples) - first);
    std::vector<float> places;
    std::vector<float> questions;
    for (const Sample& sample : std::span(samples).subspan(first, evaluation.samples)) {
      places.push_back(static_cast<float>(sample.place.x));
      places.push_back(static_cast<float>(sample.place.y));
      if (dimensions_ == 3) places.insert(places.end(), {static_cast<float>(sample.place.z), 0});
      questions.insert(questions.end(), sample.question.begin(), sample.question.end());
    }
    const std::vector<float> words = evaluate_batch(evaluation, std::move(places), std::move(questions));
    for (Index i = 0; i < 4 * evaluation.samples; i += 4)
      answers.push_back({words[i], words[i + 1], words[i + 2], words[i + 3]});
  }
  return answers;
}

}  // namespace gpuduel::measure

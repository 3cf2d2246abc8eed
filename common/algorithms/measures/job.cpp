#include "algorithms/measures/job.hpp"

#include <algorithm>

#include <gpuduel/error.hpp>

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

void DeviceJob::compute() {
  const Frame& frame = *frame_;
  kept_ = {frame.first_count, frame.count - frame.first_count};
  const auto sift = [&](Index first, Index count) {
    const Index kept = drop_inner_points(first, count, frame.box);
    if (kept < 1 || kept > count) throw DeviceError("the device kept an impossible number of outer points");
    return kept;
  };
  if (measure_.needs_only_hull) {
    kept_[0] = sift(0, kept_[0]);
    if (measure_.takes_two_sets) kept_[1] = sift(frame.first_count, kept_[1]);
  }
  output_ = refine(measure_, frame, work_limit_, *this);
}

std::vector<Answer> DeviceJob::evaluate(Evaluation evaluation, const std::vector<Sample>& samples) {
  // Every evaluation is of one whole set.
  evaluation.functions = evaluation.first_function == 0 ? kept_[0] : kept_[1];
  std::vector<Answer> answers;
  answers.reserve(samples.size());
  for (Index first = 0; first < std::ssize(samples); first += capacity_) {
    evaluation.samples = std::min(capacity_, std::ssize(samples) - first);
    std::vector<float> places;
    std::vector<float> questions;
    places.reserve(4 * evaluation.samples);
    questions.reserve(4 * evaluation.samples);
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

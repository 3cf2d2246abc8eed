#include "algorithms/measures/reference.hpp"

#include <algorithm>
#include <cmath>

#include <gpuduel/reference.hpp>

namespace gpuduel::measure {
namespace {

/// The points of one evaluation, as Frame::placed lays them out.
template <int dimensions>
class Points {
 public:
  Points(const std::vector<double>& words, const Evaluation& evaluation)
      : first_(words.data() + stride * evaluation.first_function),
        end_(first_ + stride * evaluation.functions) {}

  Answer extremes(Family family, Point place) const {
    double least = beyond;
    double greatest = -beyond;
    for (const double* point = first_; point != end_; point += stride) {
      const double value =
          family == Family::distance ? squared_distance(place, point) : product(place, at(point));
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
    return {least, greatest};
  }

  Answer surpluses(const Sample& sample, Index rank) const {
    std::array<Index, 4> counts{};
    for (const double* point = first_; point != end_; point += stride) {
      const double squared = squared_distance(sample.place, point);
      for (std::size_t j = 0; j < 4; ++j) counts[j] += squared <= sample.question[j] ? 1 : 0;
    }
    Answer answer{};
    std::ranges::transform(counts, answer.begin(),
                           [rank](Index count) { return static_cast<double>(count - rank); });
    return answer;
  }

  Answer sums(const Sample& sample) const {
    const auto [low, high, tie, radius] = sample.question;
    const std::array<double, 3> weights{-1, tie, 1};
    double sum = 0;
    double bend = 0;
    Point slope;
    for (const double* point = first_; point != end_; point += stride) {
      const double squared = squared_distance(sample.place, point);
      const double weight = weights[(squared > low ? 1 : 0) + (squared > high ? 1 : 0)];
      const double inverse = 1 / std::sqrt(std::max<double>(squared, least_squared));
      sum += weight * squared * inverse;
      slope = slope + inverse * (weight * (sample.place - at(point)));
      bend += (std::abs(weight) - weight) / 2 * radius * std::min(2.0, radius * inverse / 2);
    }
    return dimensions == 3 ? Answer{sum - bend, slope.x, slope.y, slope.z}
                           : Answer{sum, slope.x, slope.y, bend};
  }

 private:
  static constexpr int stride = words_of_point(dimensions);

  static Point at(const double* point) { return {point[0], point[1], dimensions == 3 ? point[2] : 0}; }
  static double product(Point a, Point b) { return dimensions == 3 ? dot(a, b) : a.x * b.x + a.y * b.y; }
  static double squared_distance(Point from, const double* point) {
    return product(from - at(point), from - at(point));
  }

  const double* first_;
  const double* end_;
};

template <int dimensions>
Answer answer_in(const std::vector<double>& words, Family family, const Evaluation& evaluation,
                 const Sample& sample) {
  const Points<dimensions> points(words, evaluation);
  if (evaluation.combine == Combine::extremes) return points.extremes(family, sample.place);
  return evaluation.combine == Combine::counts ? points.surpluses(sample, evaluation.rank)
                                               : points.sums(sample);
}

}  // namespace

Reference::Reference(const Description& measure, const Input& input)
    : measure_(measure),
      frame_(measure, input),
      work_limit_(input.work_limit),
      points_(frame_.placed(input)) {}

Output Reference::solve() { return refine(measure_, frame_, work_limit_, *this); }

double Reference::volume_along(const Axes& axes) {
  double volume = frame_.unscale;
  for (const Answer& ends : evaluate({.functions = frame_.count}, {{axes[0]}, {axes[1]}, {axes[2]}}))
    volume *= ends[1] - ends[0];
  return volume;
}

std::vector<Reading> Reference::read(const std::vector<Point>& cells, double tolerance, Point half) {
  Frame frame = frame_;
  frame.allowed_gap *= tolerance;
  return measure_.read(*this, frame, {.centres = cells, .half = half});
}

Estimate Reference::estimate(Point cell, const Reading& reading) const {
  const Estimate scaled = measure_.objective(reading, cell_at(frame_, cell, {}));
  return {.value = scaled.value * frame_.unscale,
          .bound = scaled.bound * frame_.unscale,
          .error = scaled.error * frame_.unscale};
}

double Reference::reachable_gap(const Array<double>& where) const {
  if (where.size() != frame_.dimensions) return frame_.asked_gap();
  return std::max(frame_.asked_gap(), 4 * estimate(frame_.cell_of(Point::of(where.values())), {}).error);
}

std::vector<Answer> Reference::evaluate(Evaluation evaluation, const std::vector<Sample>& samples) {
  if (samples.empty()) return {};
  const auto answer = [&](const Sample& sample) {
    return (frame_.dimensions == 3 ? answer_in<3> : answer_in<2>)(points_, frame_.family, evaluation, sample);
  };
  std::vector<Answer> answers(samples.size());
  parallel_for(std::ssize(samples), evaluation.functions, [&](Index begin, Index end) {
    std::transform(samples.begin() + begin, samples.begin() + end, answers.begin() + begin, answer);
  });
  return answers;
}

}  // namespace gpuduel::measure

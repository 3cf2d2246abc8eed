#include "algorithms/measures/reference.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <gpuduel/reference.hpp>

namespace gpuduel::measure {
namespace {

/// x and y in turn.
using Points = std::span<const double>;

double squared_distance(Point from, Points points, std::size_t i) {
  const double dx = from.x - points[i];
  const double dy = from.y - points[i + 1];
  return dx * dx + dy * dy;
}

Answer extremes(Family family, Points points, Point place) {
  double least = beyond;
  double greatest = -beyond;
  for (std::size_t i = 0; i < points.size(); i += 2) {
    const double value = family == Family::distance ? squared_distance(place, points, i)
                                                    : points[i] * place.x + points[i + 1] * place.y;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  return {least, greatest};
}

Answer surpluses(Points points, const Sample& sample, Index rank) {
  std::array<Index, 4> counts{};
  for (std::size_t i = 0; i < points.size(); i += 2) {
    const double squared = squared_distance(sample.place, points, i);
    for (std::size_t j = 0; j < 4; ++j) counts[j] += squared <= sample.question[j] ? 1 : 0;
  }
  Answer answer{};
  std::ranges::transform(counts, answer.begin(),
                         [rank](Index count) { return static_cast<double>(count - rank); });
  return answer;
}

Answer sums(Points points, const Sample& sample) {
  const auto [low, high, tie, radius] = sample.question;
  const std::array<double, 3> weights{-1, tie, 1};
  Answer answer{};
  for (std::size_t i = 0; i < points.size(); i += 2) {
    const double squared = squared_distance(sample.place, points, i);
    const double weight = weights[(squared > low ? 1 : 0) + (squared > high ? 1 : 0)];
    const double inverse = 1 / std::sqrt(std::max<double>(squared, least_squared));
    answer[0] += weight * squared * inverse;
    answer[1] += weight * (sample.place.x - points[i]) * inverse;
    answer[2] += weight * (sample.place.y - points[i + 1]) * inverse;
    answer[3] += (std::abs(weight) - weight) / 2 * radius * std::min(2.0, radius * inverse / 2);
  }
  return answer;
}

}  // namespace

Reference::Reference(const Description& measure, const Input& input)
    : measure_(measure),
      frame_(measure, input),
      work_limit_(input.work_limit),
      points_(frame_.placed<double>(input)) {}

Output Reference::solve() { return refine(measure_, frame_, work_limit_, *this); }

Point Reference::cell_for(Point where) const {
  if (frame_.family == Family::projection) return {.x = std::atan2(where.y, where.x)};
  const Placement& placement = frame_.placement;
  return {.x = (where.x - placement.x) * placement.scale, .y = (where.y - placement.y) * placement.scale};
}

std::vector<Reading> Reference::read(const std::vector<Point>& cells, double tolerance) {
  Frame frame = frame_;
  frame.allowed_gap *= tolerance;
  return measure_.read(*this, frame, {.centres = cells});
}

Estimate Reference::estimate(Point cell, const Reading& reading) const {
  const Estimate scaled = measure_.objective(reading, cell_at(frame_, cell, {}));
  return {.value = scaled.value * frame_.unscale,
          .bound = scaled.bound * frame_.unscale,
          .error = scaled.error * frame_.unscale};
}

double Reference::reachable_gap(const Array<double>& where) const {
  if (where.size() != 2) return frame_.asked_gap();
  return std::max(frame_.asked_gap(), 4 * estimate(cell_for({.x = where[0], .y = where[1]}), {}).error);
}

std::vector<Answer> Reference::evaluate(Evaluation evaluation, const std::vector<Sample>& samples) {
  if (samples.empty()) return {};
  const Points points = Points(points_).subspan(2 * evaluation.first_function, 2 * evaluation.functions);
  const auto answer = [&](const Sample& sample) {
    if (evaluation.combine == Combine::extremes) return extremes(frame_.family, points, sample.place);
    return evaluation.combine == Combine::counts ? surpluses(points, sample, evaluation.rank)
                                                 : sums(points, sample);
  };
  std::vector<Answer> answers(samples.size());
  parallel_for(std::ssize(samples), evaluation.functions, [&](Index begin, Index end) {
    std::transform(samples.begin() + begin, samples.begin() + end, answers.begin() + begin, answer);
  });
  return answers;
}

}  // namespace gpuduel::measure

// The combining steps, the objectives, and the eight measures that are made of them.
#include <algorithm>
#include <cmath>

#include "algorithms/measures/measure.hpp"
#include "numerics/rounding.hpp"

namespace gpuduel::measure {
namespace {

using Readings = std::vector<Reading>;

std::vector<Sample> samples_of(const Frame& frame, const Cells& cells) {
  std::vector<Sample> samples;
  samples.reserve(cells.centres.size());
  for (const Point& centre : cells.centres) samples.push_back({.place = frame.place_of(centre)});
  return samples;
}

/// The lower and the upper envelope of the first set.
Readings extremes(Evaluator& evaluator, const Frame& frame, const Cells& cells) {
  const auto length = [&](double value) {
    return frame.family == Family::distance ? std::sqrt(value) : value;
  };
  Readings readings;
  readings.reserve(cells.centres.size());
  for (const Answer& answer : evaluator.evaluate({.functions = frame.first_count}, samples_of(frame, cells)))
    readings.push_back({.low = length(answer[0]), .high = length(answer[1])});
  return readings;
}

Readings crossed_extremes(Evaluator& evaluator, const Frame& frame, const Cells& cells) {
  std::vector<Sample> samples;
  for (const Point& centre : cells.centres) {
    const Axes axes = frame.axes_of(centre);
    for (int axis = 0; axis < frame.dimensions; ++axis) samples.push_back({.place = axes.at(axis)});
  }
  const std::vector<Answer> answers = evaluator.evaluate({.functions = frame.count}, samples);
  Readings readings;
  for (std::size_t i = 0; i < answers.size(); i += frame.dimensions) {
    readings.push_back({.low = answers[i][0],
                        .high = answers[i][1],
                        .low_across = answers[i + 1][0],
                        .high_across = answers[i + 1][1],
                        .depth = frame.dimensions == 3 ? answers[i + 2][1] - answers[i + 2][0] : 0});
  }
  return readings;
}

/// The upper envelope of the first set, and the lower one of the second.
Readings facing_extremes(Evaluator& evaluator, const Frame& frame, const Cells& cells) {
  Readings readings = extremes(evaluator, frame, cells);
  const Evaluation second{.first_function = frame.first_count, .functions = frame.count - frame.first_count};
  const std::vector<Answer> answers = evaluator.evaluate(second, samples_of(frame, cells));
  for (std::size_t i = 0; i < readings.size(); ++i) readings[i].low = answers[i][0];
  return readings;
}

Readings weighted_sums(Evaluator& evaluator, const Frame& frame, Point half, std::vector<Sample> samples) {
  const std::size_t count = samples.size();
  // An answer in 3D has the bend taken off its sum. So each question is asked again, with no radius to bend
  // in.
  const bool asks_twice = frame.dimensions == 3 && samples.front().question[3] > 0;
  for (std::size_t i = 0; asks_twice && i < count; ++i) {
    const Sample same = samples[i];
    samples.emplace_back(same).question[3] = 0;
  }
  const std::vector<Answer> answers =
      evaluator.evaluate({.combine = Combine::sums, .functions = frame.count}, samples);
  Readings readings;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [first, slope_x, slope_y, last] = answers[i];
    const double sum = asks_twice ? answers[count + i][0] : first;
    const double rest = frame.dimensions == 3 ? half.z * std::abs(last) + (sum - first) : last;
    readings.push_back({.sum = sum, .fall = half.x * std::abs(slope_x) + half.y * std::abs(slope_y) + rest});
  }
  return readings;
}

Readings plain_sums(Evaluator& evaluator, const Frame& frame, const Cells& cells) {
  std::vector<Sample> samples = samples_of(frame, cells);
  for (Sample& sample : samples) sample.question = {-1, -1, 0, 0};  // Every weight is 1.
  return weighted_sums(evaluator, frame, cells.half, std::move(samples));
}

float squared_limit(double radius) { return static_cast<float>(radius * radius); }

/// Two squared distances with the k-th between them: count(<= low) < k <= count(<= high).
struct Bracket {
  float low = -1;
  float high = 0;
  /// Each count, less k.
  double low_surplus = 0;
  double high_surplus = 0;

  double inner() const { return std::sqrt(std::max<double>(low, 0)); }
  double outer() const { return std::sqrt(static_cast<double>(high)); }
  double members() const { return high_surplus - low_surplus; }
  double doubt() const { return members() * (outer() - inner()); }

  std::array<float, 4> fifths() const {
    const auto fifth = [&](int i) { return squared_limit(std::lerp(inner(), outer(), i / 5.0)); };
    return {fifth(1), fifth(2), fifth(3), fifth(4)};
  }

  void narrow(float limit, double surplus) {
    if (limit <= low || limit >= high) return;
    (surplus < 0 ? low : high) = limit;
    (surplus < 0 ? low_surplus : high_surplus) = surplus;
  }
};

/// No distance changes by more than the centre moves, so neither does their median. The outer two limits
/// should prove that, and the inner two narrow the bracket already.
std::array<float, 4> limits_near(const Parent& parent, Point centre) {
  const double move = length(centre - parent.centre) + 8 * unit_roundoff * parent.high;
  const auto third = [&](int i) {
    return squared_limit(std::lerp(std::max(parent.low - move, 0.0), parent.high + move, i / 3.0));
  };
  return {third(0), third(1), third(2), third(3)};
}

/// A median need only be as sharp as its cell is small, which takes far fewer evaluations than the exact
/// level.
std::vector<Bracket> bracket_medians(Evaluator& evaluator, const Frame& frame, const Cells& cells,
                                     Index rank) {
  constexpr int most_rounds = 12;  // 5^12 is past the precision of a float.
  const auto count = static_cast<double>(frame.count);
  const double radius = length(cells.half);
  std::vector<Bracket> brackets;
  std::vector<double> harmless;
  for (const Point& centre : cells.centres) {
    const double reach = frame.reach_from(centre) * (1 + 16 * unit_roundoff);
    brackets.push_back({.high = static_cast<float>(reach * reach),
                        .low_surplus = static_cast<double>(-rank),
                        .high_surplus = static_cast<double>(frame.count - rank)});
    const double like_the_bend = reach == 0 ? 0 : count * radius * radius / (8 * reach);
    harmless.push_back(std::max({frame.allowed_gap / 8, like_the_bend, 4 * unit_roundoff * count * reach}));
  }

  const Evaluation counting{.combine = Combine::counts, .functions = frame.count, .rank = rank};
  // A round that starts from the parents is an extra one, since it may narrow little.
  for (int round = cells.parents.empty() ? 1 : 0; round <= most_rounds; ++round) {
    std::vector<Bracket*> wide;
    std::vector<Sample> samples;
    for (std::size_t i = 0; i < brackets.size(); ++i) {
      if (brackets[i].doubt() <= harmless[i]) continue;
      wide.push_back(&brackets[i]);
      const Point centre = cells.centres[i];
      samples.push_back(
          {.place = centre,
           .question = round == 0 ? limits_near(cells.parent_of(i), centre) : brackets[i].fifths()});
    }
    const std::vector<Answer> surpluses = evaluator.evaluate(counting, samples);
    for (std::size_t i = 0; i < wide.size(); ++i) {
      for (std::size_t j = 0; j < 4; ++j) wide[i]->narrow(samples[i].question.at(j), surpluses[i].at(j));
    }
  }
  return brackets;
}

/// Far points count +1 and near ones -1. Those in the median's bracket share the weight that balances them.
Readings sums_about_median(Evaluator& evaluator, const Frame& frame, const Cells& cells) {
  const Index rank = ceil_div(frame.count, 2);
  const std::vector<Bracket> brackets = bracket_medians(evaluator, frame, cells, rank);
  std::vector<Sample> samples = samples_of(frame, cells);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Bracket& median = brackets[i];
    const double near_less_far =
        static_cast<double>(2 * rank - frame.count) + median.low_surplus + median.high_surplus;
    samples[i].question = {median.low, median.high, static_cast<float>(near_less_far / median.members()),
                           static_cast<float>(length(cells.half))};
  }
  Readings readings = weighted_sums(evaluator, frame, cells.half, std::move(samples));
  for (std::size_t i = 0; i < readings.size(); ++i) {
    readings[i].low = brackets[i].inner();
    readings[i].high = brackets[i].outer();
    readings[i].doubt = brackets[i].doubt();
  }
  return readings;
}

Estimate widest_extent(const Reading& at, const Cell& cell) {
  const double extent = at.high - at.low;
  return {.value = extent, .bound = extent / std::cos(cell.radius), .error = 2 * cell.value_error};
}

Estimate narrowest_extent(const Reading& at, const Cell& cell) {
  const double extent = std::max(at.high - at.low, 0.0);
  return {.value = extent, .bound = extent - cell.diagonal * cell.radius, .error = 2 * cell.value_error};
}

Estimate box_area(const Reading& at, const Cell& cell) {
  const double along = at.high - at.low;
  const double across = at.high_across - at.low_across;
  const auto turned = [&](double side, double other) {
    return std::max(side * std::cos(cell.radius) - other * std::sin(cell.radius), 0.0);
  };
  return {.value = along * across,
          .bound = turned(along, across) * turned(across, along),
          .error = 4 * cell.diagonal * cell.value_error};
}

Estimate box_volume(const Reading& at, const Cell& cell) {
  const Point sides{.x = at.high - at.low, .y = at.high_across - at.low_across, .z = at.depth};
  // A rotation turns through twice the angle between the quaternions.
  const double cosine = std::cos(2 * cell.radius);
  const double sine = std::sin(2 * cell.radius);
  const auto turned = [&](double side, double second, double third) {
    return std::max(side * cosine - std::sqrt(second * second + third * third) * sine, 0.0);
  };
  return {.value = sides.x * sides.y * sides.z,
          .bound = turned(sides.x, sides.y, sides.z) * turned(sides.y, sides.z, sides.x) *
                   turned(sides.z, sides.x, sides.y),
          .error = 11 * cell.diagonal * cell.diagonal * cell.value_error};
}

Estimate box_size(const Reading& at, const Cell& cell) {
  return cell.dimensions == 3 ? box_volume(at, cell) : box_area(at, cell);
}

Estimate farthest_distance(const Reading& at, const Cell& cell) {
  return {.value = at.high, .bound = at.high - cell.radius, .error = cell.value_error};
}

Estimate ring_width(const Reading& at, const Cell& cell) {
  const double width = at.high - at.low;
  return {.value = width, .bound = width - 2 * cell.radius, .error = 2 * cell.value_error};
}

Estimate sum_of_distances(const Reading& at, const Cell& cell) {
  return {.value = at.sum, .bound = at.sum - at.fall, .error = cell.sum_error};
}

}  // namespace

const std::vector<Description>& descriptions() {
  static const std::vector<Description> all{
      {.name = Diameter::name,
       .summary = "The largest distance between two points",
       .turn = 0.5,
       .needs_only_hull = true,
       .read = extremes,
       .objective = widest_extent,
       .seeks_largest = true,
       .figure = Figure::pair},
      {.name = Width::name,
       .summary = "The width of the narrowest strip or slab that holds the points",
       .turn = 0.5,
       .needs_only_hull = true,
       .read = extremes,
       .objective = narrowest_extent,
       .figure = Figure::strip},
      {.name = BoundingBox::name,
       .summary = "The area or volume of the smallest box, at any angle, that holds the points",
       .turn = 0.25,
       .needs_only_hull = true,
       .read = crossed_extremes,
       .objective = box_size,
       .unit = Unit::area_or_volume,
       .figure = Figure::box},
      {.name = EnclosingBall::name,
       .summary = "The radius of the smallest circle or sphere that holds the points",
       .needs_only_hull = true,
       .read = extremes,
       .objective = farthest_distance,
       .figure = Figure::disc},
      {.name = OneMedian::name,
       .summary = "The least sum of distances from one centre to the points",
       .read = plain_sums,
       .combines = {Combine::sums},
       .objective = sum_of_distances,
       .unit = Unit::sum},
      {.name = Annulus::name,
       .summary = "The width of the thinnest ring or shell that holds the points",
       .read = extremes,
       .objective = ring_width,
       .figure = Figure::ring},
      {.name = FitCircle::name,
       .summary = "The least sum of distances from one circle or sphere to the points",
       .read = sums_about_median,
       .combines = {Combine::counts, Combine::sums},
       .objective = sum_of_distances,
       .unit = Unit::sum,
       .figure = Figure::ring},
      {.name = PenetrationDepth::name,
       .summary = "The shortest move that parts the convex hulls of two sets",
       .turn = 1,
       .takes_two_sets = true,
       .needs_only_hull = true,
       .read = facing_extremes,
       .objective = narrowest_extent,
       .figure = Figure::strip}};
  return all;
}

}  // namespace gpuduel::measure

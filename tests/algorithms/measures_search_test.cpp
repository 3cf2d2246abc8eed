// How the measures' search divides and saves work, which must change no answer.
#include <gpuduel/algorithms/measures.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "algorithms/measures/reference.hpp"
#include "geometry/point_sets.hpp"
#include "support/measure_testing.hpp"

namespace gpuduel {
namespace {

using namespace measure_testing;

/// The rows of `corners`, scattered among points that crowd just inside each of them.
Array<double> filled(const Array<double>& corners, Index count) {
  std::vector<double> words;
  const Index gap = count / corners.rows();
  for (Index row = 0; row < count; ++row) {
    const bool is_corner = row % gap == 0 && row / gap < corners.rows();
    const auto any_corner = [&](std::uint64_t seed) {
      return Point3::of_row(corners, static_cast<Index>(random_bits(seed, row) % corners.rows()));
    };
    const double step = 0.001 + 0.9 * std::pow(random_fraction(3, row), 4);
    const Point3 inside = (1 - step) * any_corner(1) + step * any_corner(2);
    const Point3 point = is_corner ? Point3::of_row(corners, row / gap) : 0.9999 * inside;
    for (Index axis = 0; axis < corners.columns(); ++axis) words.push_back(point[axis]);
  }
  return {{count, corners.columns()}, std::move(words)};
}

/// Only the tuned variants sift, and only large sets.
void require_inner_points_ignored(const Tested& variant) {
  const int dimensions = GENERATE(2, 3);
  const bool sifts = variant.info.name == "tuned";
  const bool is_short_search = dimensions == 2 || variant.info.algorithm == Diameter::name;
  const Index sifted = is_short_search && variant.backend.name().starts_with("gl") ? 131101 : 16411;
  const Index count = sifts ? sifted : 307;
  CAPTURE(dimensions, count);
  const auto corners = [&](std::uint64_t seed) {
    return generate_point_set({.pattern = "cocircular", .seed = seed}, 40, dimensions);
  };
  Input bare{.points = corners(1), .work_limit = 1000, .dimensions = dimensions};
  Input full = bare;
  full.points = filled(bare.points, count);
  if (variant.info.algorithm == PenetrationDepth::name) {
    bare.others = corners(2);
    full.others = filled(bare.others, 1021);
  }
  Run run = variant.backend.prepare(variant.info.algorithm, full, variant.info.name);
  Index kept = 0;
  run.observe([&](const Dispatch& dispatch) {
    for (const DeviceArray* array : dispatch.written) {
      if (array->info().name != "outer points") continue;
      const auto is_written = [](float word) { return !std::isnan(word); };
      kept = std::ranges::count_if(array->download().as<float>(), is_written) / words_of_point(dimensions);
    }
  });
  run.upload(full);
  run.poison();
  run.compute();
  const auto numbers = [](const Output& output) {
    return std::tuple(output.value, output.lower, output.upper, output.where.to_vector(), output.cells);
  };
  CHECK(numbers(std::any_cast<Output>(run.download())) == numbers(variant.run(bare)));
  CHECK((kept > 0) == sifts);
  CHECK(kept < count * 4 / 5);
}

GPUDUEL_VARIANT_TEST(Diameter, "points inside the hull change no bit", "") {
  require_inner_points_ignored(variant);
}
GPUDUEL_VARIANT_TEST(EnclosingBall, "points inside the hull change no bit", "") {
  require_inner_points_ignored(variant);
}
GPUDUEL_VARIANT_TEST(PenetrationDepth, "points inside the hull change no bit", "") {
  require_inner_points_ignored(variant);
}

GPUDUEL_TEST("measures: both textbook forms slice the points alike", "[measures]") {
  constexpr Index cells = 64;
  constexpr Index slices = 5;
  const auto input = std::any_cast<Diameter::Input>(Diameter::contract().make_input(
      {.size = "65537", .options = {{"work-limit", std::to_string(2 * cells)}}}));
  for (const char* const name : {"gl", "cuda-sim"}) {
    CAPTURE(name);
    Run run = testing::backend(name).prepare<Diameter>(input, "textbook");
    Index workers = 0;
    run.observe([&](const Dispatch& dispatch) {
      workers = std::max(workers, dispatch.extent[0] * dispatch.extent[1]);
    });
    run.upload(input);
    run.compute();
    CHECK(workers >= cells * slices);
    CHECK(workers < cells * slices + 256);  // A launch is rounded up to whole blocks.
  }
}

/// Counts the samples that it passes on.
struct CountingEvaluator final : measure::Evaluator {
  explicit CountingEvaluator(Evaluator& to) : inner(to) {}

  std::vector<measure::Answer> evaluate(Evaluation evaluation,
                                        const std::vector<measure::Sample>& samples) override {
    count += std::ssize(samples);
    return inner.evaluate(evaluation, samples);
  }

  Evaluator& inner;
  Index count = 0;
};

const measure::Description& fit_circle() {
  return *std::ranges::find(measure::descriptions(), FitCircle::name, &measure::Description::name);
}

/// Reads the cells with no parents, with wrong ones, and as they are.
std::vector<measure::Reading> read_three_ways(measure::Evaluator& evaluator, const measure::Frame& frame,
                                              const measure::Cells& cells) {
  const auto read_with = [&](const std::vector<measure::Parent>& parents) {
    CountingEvaluator counting(evaluator);
    auto readings = fit_circle().read(counting, frame, {cells.centres, cells.half, parents});
    return std::pair(std::move(readings), counting.count);
  };
  const auto [alone, samples_alone] = read_with({});
  const auto [misled, samples_misled] =
      read_with({{.centre = cells.centres.front(), .low = 0.01, .high = 0.01}});
  const auto [guided, samples_guided] = read_with(cells.parents);
  const auto disagree = [](const measure::Reading& a, const measure::Reading& b) {
    return a.low > b.high || b.low > a.high;
  };
  Index faults = 0;
  for (std::size_t i = 0; i < alone.size(); ++i)
    faults += disagree(alone[i], misled[i]) || disagree(alone[i], guided[i]) ? 1 : 0;
  CHECK(faults == 0);
  const bool is_small = length(cells.half) < 0.01 * frame.box.longest_side();
  if (is_small) CHECK(samples_guided < samples_alone);
  return guided;
}

TEST_CASE("measures: a parent's median saves counts, and a wrong one moves no bracket", "[measures]") {
  measure::Description watched = fit_circle();
  watched.read = read_three_ways;
  const Input input{.points = generate_points({.pattern = GENERATE("uniform", "clustered")}, 301)};
  CHECK(check<FitCircle>(input, measure::Reference(watched, input).solve()).ok());
}

}  // namespace
}  // namespace gpuduel

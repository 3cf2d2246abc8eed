// Wrong outputs of the measures, which `compare` must catch also where it checks only a part.
#include <gpuduel/algorithms/measures.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <cmath>
#include <functional>

#include "algorithms/measures/measure.hpp"
#include "support/half_precision.hpp"
#include "support/measure_testing.hpp"
#include "support/planted_variant.hpp"

namespace gpuduel {
namespace {

using namespace measure_testing;
using testing::contains;

/// As if the set were so large that the reference would take minutes.
testing::Outcome compare_in_part(std::string_view name, const std::string& options,
                                 const std::function<Output(const Input&)>& planted) {
  Algorithm algorithm = algorithm_of(name);
  algorithm.work = [](const std::any&) { return Work{.operations = 1, .reference_operations = 1e18}; };
  return testing::compare_planted<Diameter>(algorithm, options, planted);
}

TEST_CASE("measures: planted faults break the bound", "[measures]") {
  const double shift = GENERATE(-1.13, 3.0);
  for (const measure::Description& measure : measure::descriptions()) {
    CAPTURE(measure.name, shift);
    const auto moved = [&](const Array<double>& points) {
      return changed(points, [&](double value, Index) { return value + shift; });
    };
    // Every point of this set matters to every measure.
    Input input{
        .points =
            moved({{5, 2}, {1.4003, 1.7007, 0.3001, 0.1003, 0.9007, 0.0101, 0.0203, 0.8009, 0.5501, 0.6103}}),
        .tolerance = 2e-5};
    if (measure.takes_two_sets)
      input.others = moved({{3, 2}, {0.7003, 1.1001, 2.1007, 0.9003, 0.9001, 2.5009}});
    Checker checker(algorithm_of(measure.name), input);
    const auto passes_with = [&](const Array<double>& points) {
      Input faulty = input;
      faulty.points = points;
      return checker.check(reference(measure.name, faulty)).ok();
    };
    const Output right = reference(measure.name, input);
    CHECK(passes_with(input.points));
    CHECK(!passes_with({{4, 2}, {input.points.begin() + 2, input.points.end()}}));
    CHECK(!passes_with(changed(input.points, [&](double, Index i) { return input.points[(i + 1) % 10]; })));
    CHECK(!passes_with(changed(
        input.points, [](double value, Index) { return to_half_precision(static_cast<float>(value)); })));
    CHECK(!checker.check(Output{.where = right.where}).ok());
    CHECK(!checker.check(Output{NAN, NAN, NAN, right.where}).ok());
    CHECK(!checker.check(Output{right.value, 0, 2 * right.upper, right.where}).ok());
    CHECK(!checker.check(Output{right.value, right.lower, right.upper, {0.28, 0.96}}).ok());
    CHECK(algorithm_of(measure.name).check_part(input, right).ok());
    CHECK(!algorithm_of(measure.name).check_part(input, Output{.where = right.where}).ok());
  }
}

TEST_CASE("measures: the partial check sees a centre that is not the best", "[measures]") {
  const Input input{.points = {{2, 2}, {0, 0, 4, 0}}};
  Input confined = input;
  confined.bounds = Bounds{.x0 = 1, .y0 = 2, .x1 = 3, .y1 = 3};
  const Output worse = reference(EnclosingBall::name, confined);
  CHECK(algorithm_of(EnclosingBall::name).check_part(confined, worse).ok());
  CHECK_THAT(algorithm_of(EnclosingBall::name).check_part(input, worse).describe(),
             testing::contains("lower: expected at most 2"));
}

TEST_CASE("measures: a claim of many cells does not excuse wide bounds", "[measures]") {
  for (const measure::Description& measure : measure::descriptions()) {
    INFO(measure.name);
    const testing::Outcome outcome = compare_in_part(measure.name, "--size 40", [&](const Input& input) {
      return Output{1e30, 0, 1e30, reference(measure.name, input).where, input.work_limit};
    });
    CHECK(outcome.code == 1);
    CHECK_THAT(outcome.out, contains("upper: expected at most"));
  }
}

TEST_CASE("measures: an infinite centre does not excuse its own rounding", "[measures]") {
  const Input input{.points = {{2, 2}, {0, 0, 4, 0}}};
  Output output = reference(EnclosingBall::name, input);
  output.where = {GENERATE(HUGE_VAL, 1.7e308), 1.7e308};
  CHECK_THAT(check<EnclosingBall>(input, output).describe(), contains("centre: expected one in the bounds"));
}

TEST_CASE("measures: a fit-circle that is only the best nearby differs", "[measures]") {
  // The best circle for a uniform square is centred on it. This one is held a little to the side.
  const testing::Outcome outcome =
      compare_in_part(FitCircle::name, "--size 20000 --pattern uniform", [](Input input) {
        const Bounds box = box_of(input.points);
        const auto across = [&](double share) { return box.x0 + share * box.width(); };
        input.bounds = Bounds{.x0 = across(0.58), .y0 = box.y0, .x1 = across(0.6), .y1 = box.y1};
        return reference(FitCircle::name, input);
      });
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.out, contains("lower: expected at most"));
}

TEST_CASE("measures: the check by a subset passes right outputs, also those cut short", "[measures]") {
  const bool is_cut_short = GENERATE(false, true);
  for (const measure::Description& measure : measure::descriptions()) {
    CAPTURE(measure.name, is_cut_short);
    const Algorithm& algorithm = *testing::registry().algorithm(measure.name);
    // One far point, which a random sample would miss, decides most of the measures.
    auto input = std::any_cast<Input>(algorithm.make_input({.size = "17000", .pattern = "uniform"}));
    std::vector<double> points = input.points.to_vector();
    points[2000] += 2 * box_of(input.points).width();
    input.points = {input.points.shape(), std::move(points)};
    input.tolerance = 1e-2;
    if (is_cut_short) input.work_limit = 128;
    CHECK(algorithm.check_part(input, reference(measure.name, input)).describe() == "within-bound");
  }
}

}  // namespace
}  // namespace gpuduel

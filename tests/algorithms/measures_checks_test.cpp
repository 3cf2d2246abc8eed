// Wrong outputs of the measures, which `compare` must catch also where it checks only a part.
#include <gpuduel/algorithms/measures.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <cmath>
#include <functional>

#include "algorithms/measures/measure.hpp"
#include "support/planted_variant.hpp"

namespace gpuduel {
namespace {

using Input = ShapeMeasure::Input;
using Output = ShapeMeasure::Output;
using testing::contains;

Output solve(std::string_view name, const Input& input) {
  return std::any_cast<Output>(testing::registry().algorithm(name)->run_reference(input));
}

/// As if the set were so large that the reference would take minutes.
testing::Outcome compare_in_part(std::string_view name, const std::string& options,
                                 const std::function<Output(const Input&)>& planted) {
  Algorithm algorithm = *testing::registry().algorithm(name);
  algorithm.work = [](const std::any&) { return Work{.operations = 1, .reference_operations = 1e18}; };
  return testing::compare_planted<Diameter>(algorithm, options, planted);
}

TEST_CASE("measures: a claim of many cells does not excuse wide bounds", "[measures]") {
  for (const measure::Description& measure : measure::descriptions()) {
    INFO(measure.name);
    const testing::Outcome outcome = compare_in_part(measure.name, "--size 40", [&](const Input& input) {
      return Output{1e30, 0, 1e30, solve(measure.name, input).where, input.work_limit};
    });
    CHECK(outcome.code == 1);
    CHECK_THAT(outcome.out, contains("upper: expected at most"));
  }
}

TEST_CASE("measures: an infinite centre does not excuse its own rounding", "[measures]") {
  const Input input{.points = {{2, 2}, {0, 0, 4, 0}}};
  Output output = solve(EnclosingBall::name, input);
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
        return solve(FitCircle::name, input);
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
    CHECK(algorithm.check_part(input, solve(measure.name, input)).describe() == "within-bound");
  }
}

}  // namespace
}  // namespace gpuduel

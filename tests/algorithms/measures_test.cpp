// What the measures answer in 2D, against exact methods and real maps, and which inputs they refuse.
#include <gpuduel/algorithms/measures.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

#include "geometry/point_sets.hpp"
#include "support/exact_geometry.hpp"
#include "support/maps.hpp"
#include "support/measure_testing.hpp"

namespace gpuduel {
namespace {

using namespace measure_testing;
using testing::contains;

void require_maps(const Tested& variant, double for_berlin, double for_airports) {
  variant.require({berlin()}, for_berlin, 1e-7);
  variant.require({airports()}, for_airports, 1e-7);
}

Array<double> rectangle(double x = 0, double y = 0) {
  return {{4, 2}, {x, y, x + 4, y, x, y + 3, x + 4, y + 3}};
}

/// One point, two, and every pattern: among them duplicates, collinear, cocircular and far points.
std::vector<Array<double>> hard_sets(Index count) {
  std::vector<Array<double>> sets{{{1, 2}, {7, -7}}, {{2, 2}, {-1, 2, 2, 6}}, {{3, 2}, {5, 5, 5, 5, 5, 5}}};
  for (const Index size : {count, count / 2 + 1}) {
    for (const std::string& pattern : point_patterns()) {
      // Odd and even sizes in turn.
      sets.push_back(generate_points({.pattern = pattern, .seed = 100 * count + sets.size()},
                                     size + std::ssize(sets) % 2));
    }
  }
  return sets;
}

exact::Point origin_of(const Array<double>& points) { return {points[0], points[1]}; }
exact::Points exact_points(const Array<double>& points) {
  return exact::points_of(points, origin_of(points));
}

void require_exact(const Tested& variant, double for_rectangle, Index count,
                   const std::function<double(const exact::Points&)>& oracle) {
  variant.require({rectangle()}, for_rectangle);
  variant.require({rectangle(1e6, 1e6)}, for_rectangle);
  for (const Array<double>& points : hard_sets(count)) {
    CAPTURE(points.rows(), points[0], points[1]);
    variant.require({points}, oracle(exact_points(points)));
  }
}

/// Over the vertices within the default bounds.
double best_vertex(const exact::Points& points, double (*objective)(const exact::Points&, exact::Point)) {
  const auto [left, right] = std::ranges::minmax(points, {}, [](exact::Point p) { return p.real(); });
  const auto [bottom, top] = std::ranges::minmax(points, {}, [](exact::Point p) { return p.imag(); });
  const double side = std::max((right - left).real(), (top - bottom).imag());
  double best = HUGE_VAL;
  for (const exact::Point centre : exact::vertices_within(points, {left.real() - side, bottom.imag() - side},
                                                          {right.real() + side, top.imag() + side}))
    best = std::min(best, objective(points, centre));
  return best;
}

GPUDUEL_VARIANT_TEST(Diameter, "encloses the calipers' value", "") {
  require_exact(variant, 5, 150,
                [](const exact::Points& points) { return exact::calipers(points).diameter; });
}

GPUDUEL_VARIANT_TEST(Width, "encloses the calipers' value", "") {
  require_exact(variant, 3, 150, [](const exact::Points& points) { return exact::calipers(points).width; });
}

GPUDUEL_VARIANT_TEST(BoundingBox, "encloses the calipers' value", "") {
  require_exact(variant, 12, 150,
                [](const exact::Points& points) { return exact::calipers(points).box_area; });
}

GPUDUEL_VARIANT_TEST(EnclosingBall, "encloses Welzl's value", "") {
  require_exact(variant, 2.5, 150, exact::enclosing_radius);
}

GPUDUEL_VARIANT_TEST(OneMedian, "encloses Weiszfeld's value", "") {
  require_exact(variant, 10, 40, exact::one_median);
}

GPUDUEL_VARIANT_TEST(Annulus, "encloses the value at the best crossing of bisectors", "") {
  require_exact(variant, 0, 12,
                [](const exact::Points& points) { return best_vertex(points, exact::ring_width); });
}

// No exact method is known, since the best circle may pass through only two points. So the truth is held
// between a centre that reaches `upper`, and many good centres that must not beat `lower`.
GPUDUEL_VARIANT_TEST(FitCircle, "no circle through three points beats it", "") {
  const Tested tested(variant);
  tested.require({rectangle(1e6, 1e6)}, 0);
  for (const Array<double>& table : hard_sets(8)) {
    const exact::Points points = exact_points(table);
    const Output output = tested.run({table});
    const double unit = unit_of(FitCircle::name, {table});
    const exact::Point centre = exact::Point(output.where[0], output.where[1]) - origin_of(table);
    CHECK(exact::circle_misfit(points, centre) <= output.upper + 1e-9 * unit);
    CHECK(best_vertex(points, exact::circle_misfit) >= output.lower);
    CHECK(output.upper - output.lower <= 1e-4 * unit);
  }
}

GPUDUEL_VARIANT_TEST(PenetrationDepth, "encloses the depth in the hull of differences", "") {
  const Tested tested(variant);
  tested.require({rectangle(), rectangle(3, 1)}, 1);
  tested.require({rectangle(1e6, 1e6), rectangle(1e6 + 3, 1e6 + 1)}, 1);
  CHECK(tested.require({rectangle(), rectangle(9, 1)}, 0).value == 0);
  const std::vector<Array<double>> firsts = hard_sets(40);
  const std::vector<Array<double>> seconds = hard_sets(23);
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    const exact::Points second = exact::points_of(seconds[i], origin_of(firsts[i]));
    tested.require({firsts[i], seconds[i]}, exact::penetration_depth(exact_points(firsts[i]), second));
  }
}

GPUDUEL_VARIANT_TEST(Diameter, "real maps", "[data]") { require_maps(variant, 1716.0492, 324.46435); }
GPUDUEL_VARIANT_TEST(Width, "real maps", "[data]") { require_maps(variant, 1101.6999, 84.412273); }
GPUDUEL_VARIANT_TEST(BoundingBox, "real maps", "[data]") { require_maps(variant, 1874082.5, 26945.236); }
GPUDUEL_VARIANT_TEST(EnclosingBall, "real maps", "[data]") { require_maps(variant, 869.81555, 162.23310); }
GPUDUEL_VARIANT_TEST(OneMedian, "real maps", "[data]") { require_maps(variant, 19907.967, 59987.267); }
GPUDUEL_VARIANT_TEST(Annulus, "real maps", "[data]") { require_maps(variant, 723.68107, 72.935749); }
GPUDUEL_VARIANT_TEST(FitCircle, "real maps", "[data]") { require_maps(variant, 7694.4351, 16828.911); }

GPUDUEL_VARIANT_TEST(PenetrationDepth, "the halves of a real map", "[data]") {
  const auto [first, second] = halves_of(berlin());
  Tested(variant).require({first, second}, 986.87200, 1e-7);
}

GPUDUEL_VARIANT_TEST(Width, "a search that is cut short says so, and still encloses the value", "") {
  const Array<double> circle = generate_points({.pattern = "cocircular"}, 300);
  const bool by_work = GENERATE(true, false);
  const Input input =
      by_work ? Input{.points = circle, .work_limit = 500} : Input{.points = circle, .tolerance = 1e-12};
  const Output output = variant.run(input);
  const double truth = exact::calipers(exact_points(circle)).width;
  CHECK(output.lower <= truth);
  CHECK(output.upper >= truth);
  CHECK(output.cells <= input.work_limit);
  CHECK_THAT(warnings_of(Width::name, input, output), contains(by_work ? "work limit" : "too coarse"));
  CHECK(check<Width>(input, output).describe() == "within-bound");
}

GPUDUEL_VARIANT_TEST(EnclosingBall, "a centre on the edge of the bounds gets a warning", "") {
  const Input held{.points = rectangle(), .bounds = Bounds{3.6, -9, 20, 9}};
  CHECK_THAT(warnings_of(EnclosingBall::name, held, Tested(variant).require(held, 3.9)), contains("edge"));
  CHECK(warnings_of(EnclosingBall::name, {rectangle()}, variant.run({rectangle()})).empty());
}

TEST_CASE("measures: pictures show the figure that was found", "[measures]") {
  // The picture is 6 wide, around the rectangle's centre.
  const auto shows = [](std::string_view name, double x, double y) {
    const Input input{rectangle(-2, -1.5)};
    const Picture picture = algorithm_of(name).picture(input, reference(name, input));
    return is_inked(picture, (3 + x) / 6 * picture.width(), (3 - y) / 6 * picture.height());
  };
  CHECK(shows(Diameter::name, 0, 0));
  CHECK(shows(Width::name, 2.8, 1.5));
  CHECK(shows(BoundingBox::name, -2, 0));
  CHECK(!shows(BoundingBox::name, 2.8, 1.5));
  CHECK(shows(EnclosingBall::name, 0, 2.5));
  CHECK(shows(FitCircle::name, -2.5, 0));
  CHECK(shows(Annulus::name, 0, -2.5));
  CHECK(shows(OneMedian::name, 0, 0));
}

TEST_CASE("measures: wide bounds do not put a central optimum on their edge", "[measures]") {
  const Input input{.points = rectangle(), .bounds = Bounds{0, 0, 1000, 1000}};
  CHECK(algorithm_of(EnclosingBall::name).warnings(input, reference(EnclosingBall::name, input)).empty());
}

TEST_CASE("measures: the box, and any value that is not finite, are found on any thread", "[measures]") {
  const int dimensions = GENERATE(2, 3);
  const Index count = GENERATE(1, 13, 270001);  // The last takes several threads.
  CAPTURE(dimensions, count);
  const Array<double> points = generate_point_set({.pattern = "far"}, count, dimensions);
  const Box3 box = Box3::around(points);
  Box3 expected;
  for (int axis = 0; axis < dimensions; ++axis) {
    expected.low[axis] = expected.high[axis] = points(0, axis);
    for (Index row = 1; row < count; ++row) {
      expected.low[axis] = std::min(expected.low[axis], points(row, axis));
      expected.high[axis] = std::max(expected.high[axis], points(row, axis));
    }
  }
  CHECK(length(box.low - expected.low) + length(box.high - expected.high) == 0);
  for (const auto& [place, bad] :
       {std::pair<Index, double>{0, NAN}, {points.size() / 2, -HUGE_VAL}, {points.size() - 1, NAN}}) {
    std::vector<double> values = points.to_vector();
    values[place] = bad;
    Input input{.points = {points.shape(), std::move(values)}};
    input.dimensions = dimensions;
    CHECK_THROWS_WITH(algorithm_of(Annulus::name).require_valid(input),
                      contains("points, row " + std::to_string(place / dimensions) + ":"));
  }
}

TEST_CASE("measures: bad points and options are refused", "[measures]") {
  const auto refusal = [](const Input& input, std::string_view name = Annulus::name) {
    algorithm_of(name).require_valid(input);
  };
  CHECK_THROWS_WITH(refusal({{{0, 2}, {}}}), contains("no points"));
  CHECK_THROWS_WITH(refusal({{{2, 2}, {0, 0, NAN, 1}}}), contains("points, row 1: nan"));
  CHECK_THROWS_WITH(refusal({rectangle(), rectangle(0, HUGE_VAL)}, PenetrationDepth::name),
                    contains("others, row 0: inf"));
  CHECK_THROWS_WITH(refusal({{{2, 2}, {-1e308, 0, 1e308, 0}}}), contains("rescale"));
  CHECK_THROWS_WITH(refusal({.points = rectangle(), .tolerance = 0}), contains("--tolerance"));
  CHECK_THROWS_WITH(refusal({.points = rectangle(), .tolerance = NAN}), contains("--tolerance"));
  CHECK_THROWS_WITH(refusal({.points = rectangle(), .work_limit = 0}), contains("--work-limit"));
  CHECK_THROWS_WITH(refusal({.points = rectangle(), .bounds = Bounds{0, 0, 0, 1}}), contains("--bounds"));
  CHECK_THROWS_WITH(refusal({.points = rectangle(), .bounds = Bounds{}}, Width::name), contains("no bounds"));
  CHECK_THROWS_WITH(refusal({rectangle(), rectangle()}), contains("one set"));
  CHECK_THROWS_WITH(refusal({rectangle(), {{0, 2}, {}}}, PenetrationDepth::name), contains("second set"));
}

}  // namespace
}  // namespace gpuduel

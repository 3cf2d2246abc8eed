#include <gpuduel/check.hpp>

#include <array>

#include "algorithms/measures/reference.hpp"
#include "geometry/point_sets.hpp"
#include "support/exact_solids.hpp"
#include "support/maps.hpp"
#include "support/measure_testing.hpp"

namespace gpuduel {
namespace {

using namespace measure_testing;
using testing::contains;

/// Cells multiply fast in 3D, so software devices mostly get a loose tolerance. The bounds must hold at any.
Input in_3d(const Array<double>& points, double tolerance, const Array<double>& others = {{0, 3}, {}}) {
  return {.points = points, .others = others, .tolerance = tolerance, .dimensions = 3};
}

/// About no axis, and then moved along the diagonal.
Array<double> turned(const Array<double>& points, double move = 0) {
  constexpr double rotation[3][3] = {{2, 3, 6}, {3, -6, 2}, {6, 2, -3}};
  return changed(points, [&](double, Index i) {
    const double* const row = rotation[i % 3];
    return move + (row[0] * points(i / 3, 0) + row[1] * points(i / 3, 1) + row[2] * points(i / 3, 2)) / 7;
  });
}

Array<double> brick() {
  return {{8, 3}, {0, 0, 0, 3, 0, 0, 0, 4, 0, 3, 4, 0, 0, 0, 12, 3, 0, 12, 0, 4, 12, 3, 4, 12}};
}

/// One point, coincident, collinear and coplanar ones, both along the axes and turned, and every pattern.
std::vector<Array<double>> hard_solids(Index count) {
  const Array<double> line({3, 3}, {0, 0, 1, 0, 0, 2, 0, 0, 7});
  const Array<double> flat({5, 3}, {0, 0, 2, 4, 1, 2, 1, 3, 2, 2, 1, 2, 5, 4, 2});
  std::vector<Array<double>> sets{
      {{1, 3}, {7, -7, 1}}, {{2, 3}, {5, 5, 5, 5, 5, 5}}, line, flat, turned(flat)};
  for (const std::string& pattern : point_patterns())
    sets.push_back(generate_point_set({.pattern = pattern, .seed = count + sets.size()},
                                      count + std::ssize(sets) % 2, 3));
  return sets;
}

void require_solids(const Tested& variant, double for_brick, double tolerance,
                    const std::function<double(const solid::Vectors&)>& oracle) {
  for (const double move : {0.0, 1e6}) variant.require(in_3d(turned(brick(), move), tolerance), for_brick);
  for (const Array<double>& points : hard_solids(6)) {
    CAPTURE(points.to_vector());
    variant.require(in_3d(points, tolerance), oracle(solid::vectors_of(points, points)));
  }
}

GPUDUEL_VARIANT_TEST(Diameter, "in 3D, encloses the longest of all pairs", "") {
  require_solids(variant, 13, 1e-4, solid::diameter);
}

GPUDUEL_VARIANT_TEST(Width, "in 3D, encloses the least extent across two edges", "") {
  require_solids(variant, 3, 1e-4, solid::width);
}

GPUDUEL_VARIANT_TEST(EnclosingBall, "in 3D, encloses the best ball through up to four points", "") {
  require_solids(variant, 6.5, 5e-3, solid::enclosing_radius);
}

GPUDUEL_VARIANT_TEST(OneMedian, "in 3D, encloses Weiszfeld's value", "") {
  require_solids(variant, 52, 1e-4, solid::one_median);
}

GPUDUEL_VARIANT_TEST(Annulus, "in 3D, encloses the value at the best meeting of bisectors", "") {
  require_solids(variant, 0, 0.1,
                 [](const solid::Vectors& points) { return solid::best_vertex(points, solid::shell_width); });
}

GPUDUEL_VARIANT_TEST(BoundingBox, "in 3D, no box on two edges beats it, and its axes reach it", "") {
  const Tested tested(variant);
  for (const double move : {0.0, 1e6}) tested.require(in_3d(turned(brick(), move), 1e-4), 144);
  // The best box of a regular tetrahedron, a cube, holds none of its faces.
  tested.require(in_3d(turned({{4, 3}, {0, 0, 0, 1, 1, 0, 1, 0, 1, 0, 1, 1}}), 0.05), 1);
  for (const Array<double>& table : hard_solids(4)) {
    CAPTURE(table.to_vector());
    const Input input = in_3d(table, 0.02);
    const Output output = tested.run(input);
    const double unit = unit_of(BoundingBox::name, input);
    const solid::Vectors points = solid::vectors_of(table, table);
    const solid::Vectors axes = solid::vectors_of(output.axes.value(), {0, 0, 0});
    CHECK(solid::box_volume(points, axes[0], axes[1]) <= output.upper + 1e-9 * unit);
    CHECK(solid::smallest_box(points) >= output.lower);
    CHECK(output.upper - output.lower <= input.tolerance * unit);
  }
}

// As in 2D, no exact method is known.
GPUDUEL_VARIANT_TEST(FitCircle, "in 3D, no sphere through four points beats it", "") {
  const Tested tested(variant);
  for (const double move : {0.0, 1e6}) tested.require(in_3d(turned(brick(), move), 1e-4), 0);
  for (const Array<double>& table : hard_solids(6)) {
    CAPTURE(table.to_vector());
    const Input input = in_3d(table, 5e-3);
    const Output output = tested.run(input);
    const double unit = unit_of(FitCircle::name, input);
    const solid::Vectors points = solid::vectors_of(table, table);
    CHECK(solid::sphere_misfit(points, solid::vectors_of(output.where, table).front()) <=
          output.upper + 1e-9 * unit);
    CHECK(solid::best_vertex(points, solid::sphere_misfit) >= output.lower);
    CHECK(output.upper - output.lower <= input.tolerance * unit);
  }
}

GPUDUEL_VARIANT_TEST(PenetrationDepth, "in 3D, encloses the least overlap across two edges", "") {
  const Tested tested(variant);
  // Each of the six faces of the cube holds the answer once.
  for (Index face = 0; face < 6; ++face) {
    const double side = std::array{3, 4, 12}.at(face % 3);
    const Array<double> moved = changed(brick(), [&](double value, Index i) {
      return value + (i % 3 != face % 3 ? 0.25 : (side - 1) * (face < 3 ? 1.0 : -1.0));
    });
    tested.require(in_3d(brick(), 1e-4, moved), 1);
  }
  CHECK(tested.require(in_3d(brick(), 1e-4, turned(brick(), 30)), 0).value == 0);
  const std::vector<Array<double>> firsts = hard_solids(7);
  const std::vector<Array<double>> seconds = hard_solids(5);
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    CAPTURE(firsts[i].to_vector());
    tested.require(in_3d(firsts[i], 1e-4, seconds[i]),
                   solid::penetration_depth(solid::vectors_of(firsts[i], firsts[i]),
                                            solid::vectors_of(seconds[i], firsts[i])));
  }
}

// A good value found early can hide a bound that is too high, so this looks at cells one by one.
TEST_CASE("measures: no corner of a cell in 3D beats the cell's bound", "[measures]") {
  const Array<double> points = GENERATE(brick(), generate_point_set({}, 9, 3));
  for (const measure::Description& measure : measure::descriptions()) {
    CAPTURE(measure.name, points.rows());
    measure::Reference exact(measure, in_3d(points, 1e-4, turned(points)));
    const measure::Frame& frame = exact.frame();
    // The diameter's bound speaks only of a cell that holds the optimum.
    const Point3 optimum =
        measure.seeks_largest ? frame.cell_of(Point3::of(exact.solve().where.values())) : Point3{};
    double worst = 0;
    for (Index round = 0; round < 2000; ++round) {
      const Point3 half = std::ldexp(1.0, -3 - static_cast<int>(round % 7)) * frame.domain.sides();
      Point3 corner = optimum;
      Point3 centre;
      for (Index axis = 0; axis < 3; ++axis) {
        if (!measure.seeks_largest && round % 5 != 0)
          corner[axis] = (random_fraction(round, axis) - 0.5) * frame.domain.sides()[axis];
        centre[axis] = corner[axis] + (random_bits(round, axis) % 2 == 0 ? half[axis] : -half[axis]);
      }
      const measure::Estimate cell =
          measure.objective(exact.read({centre}, 0, half).front(), measure::cell_at(frame, centre, half));
      const measure::Reading there = exact.read({corner}, 0).front();
      const double excess = cell.bound - measure.objective(there, measure::cell_at(frame, corner, {})).value;
      worst = std::max(worst, (measure.seeks_largest ? -excess : excess) - there.doubt - cell.error);
    }
    CHECK(worst == 0);
  }
}

/// One round of cells, whose least bound shows every float of a device's answers. It takes few read-backs.
void require_first_round(const Tested& variant) {
  const std::string& name = variant.info.algorithm;
  Input input = in_3d(generate_point_set({}, 301, 3), 1e-6);
  input.work_limit = 128;
  if (name != Width::name) {
    input.bounds = Bounds{0.6, 0.1, 0.9, 0.4};
    input.z_bounds = {0.65, 0.95};
  }
  const Output expected = reference(name, input);
  const Output output = variant.run(input);
  CHECK(expected.lower > 0);
  CHECK(output.lower == testing::Approx(expected.lower).epsilon(1e-5));
  CHECK(output.upper == testing::Approx(expected.upper).epsilon(1e-5));
}

GPUDUEL_VARIANT_TEST(Width, "in 3D, one round has the reference's bounds", "") {
  require_first_round(variant);
}
GPUDUEL_VARIANT_TEST(Annulus, "in 3D, one round has the reference's bounds", "") {
  require_first_round(variant);
}
GPUDUEL_VARIANT_TEST(OneMedian, "in 3D, one round has the reference's bounds", "") {
  require_first_round(variant);
}
GPUDUEL_VARIANT_TEST(FitCircle, "in 3D, one round has the reference's bounds", "") {
  require_first_round(variant);
}

/// With no tolerance to hide in, only the allowance for rounding keeps the truth between the bounds.
void require_at_rounding_floor(const Tested& variant, double for_brick) {
  for (const double scale : {1.0, 1.1, 1.3, 1.7}) {
    const Array<double> points = changed(turned(brick()), [&](double value, Index) { return scale * value; });
    Input input = in_3d(points, 1e-12);
    input.work_limit = 60'000;
    const Output output =
        variant.enclose(input, for_brick * std::pow(scale, for_brick == 144 ? 3 : 1), 1e-14);
    CHECK(output.upper - output.lower <= 5e-5 * unit_of(variant.info.algorithm, input));
  }
}

GPUDUEL_VARIANT_TEST(Diameter, "in 3D, allows for rounding", "") { require_at_rounding_floor(variant, 13); }
GPUDUEL_VARIANT_TEST(Width, "in 3D, allows for rounding", "") { require_at_rounding_floor(variant, 3); }
GPUDUEL_VARIANT_TEST(BoundingBox, "in 3D, allows for rounding", "") {
  require_at_rounding_floor(variant, 144);
}
GPUDUEL_VARIANT_TEST(EnclosingBall, "in 3D, allows for rounding", "") {
  require_at_rounding_floor(variant, 6.5);
}
GPUDUEL_VARIANT_TEST(OneMedian, "in 3D, allows for rounding", "") { require_at_rounding_floor(variant, 52); }

/// Of real_solids, found with NumPy and SciPy. A negative value is only the best that is known.
struct KnownMeasure {
  std::string_view name;
  std::array<double, 3> values;
  double tolerance_on_software;
};

constexpr KnownMeasure known_measures[] = {
    {Diameter::name, {2.0614734, 0.22011035, 42.076040}, 1e-4},
    {Width::name, {0.91338399, 0.072041463, 6.7551904}, 3e-3},
    {BoundingBox::name, {2.2605891, -0.0011317560, 3890.0103}, 0.15},
    {EnclosingBall::name, {1.0307429, 0.11085620, 21.038020}, 0.02},
    {OneMedian::name, {2010.4080, 35.745794, 534.49288}, 1e-4},
    {Annulus::name, {0.74001416, -0.078037018, -5.2055259}, 0.15},
    {FitCircle::name, {447.01958, 9.0805890, 97.175930}, 0.02},
    {PenetrationDepth::name, {0.77405185, 0.070333384, 4.7041014}, 3e-3}};

void require_real_solids(const Tested& variant) {
  const KnownMeasure& known = *std::ranges::find(known_measures, variant.info.algorithm, &KnownMeasure::name);
  const std::array<Array<double>, 3> solids = real_solids();
  for (std::size_t i = 0; i < solids.size(); ++i) {
    CAPTURE(i);
    const double tolerance = variant.backend.device().info().kind == DeviceKind::gpu
                                 ? Input{}.tolerance
                                 : known.tolerance_on_software;
    const auto [first, second] = halves_of(solids.at(i));
    const Input input = known.name == PenetrationDepth::name ? in_3d(first, tolerance, second)
                                                             : in_3d(solids.at(i), tolerance);
    const double value = known.values.at(i);
    if (value > 0) {
      variant.require(input, value, 1e-7);
    } else {
      const Output output = variant.run(input);
      CHECK(output.lower <= -value);
      CHECK(std::abs(output.value + value) <= tolerance * unit_of(known.name, input));
    }
  }
}

GPUDUEL_VARIANT_TEST(Diameter, "real solids", "[data]") { require_real_solids(variant); }
GPUDUEL_VARIANT_TEST(Width, "real solids", "[data]") { require_real_solids(variant); }
GPUDUEL_VARIANT_TEST(BoundingBox, "real solids", "[data]") { require_real_solids(variant); }
GPUDUEL_VARIANT_TEST(EnclosingBall, "real solids", "[data]") { require_real_solids(variant); }
GPUDUEL_VARIANT_TEST(OneMedian, "real solids", "[data]") { require_real_solids(variant); }
GPUDUEL_VARIANT_TEST(Annulus, "real solids", "[data]") { require_real_solids(variant); }
GPUDUEL_VARIANT_TEST(FitCircle, "real solids", "[data]") { require_real_solids(variant); }
GPUDUEL_VARIANT_TEST(PenetrationDepth, "real solids", "[data]") { require_real_solids(variant); }

TEST_CASE("measures: planted faults in 3D break the bound", "[measures]") {
  const Array<double> points(
      {6, 3}, {3.4003, 3.7007, 3.9001, 2.3001, 2.1003, 2.2007, 2.9007, 2.0101, 3.1003, 2.0203, 2.8009, 2.9005,
               2.5501, 3.3103, 2.0509, 3.2003, 2.4007, 2.3001});
  for (const measure::Description& measure : measure::descriptions()) {
    CAPTURE(measure.name);
    Input input = in_3d(points, 2e-3);
    if (measure.takes_two_sets)
      input.others = changed(points, [](double value, Index i) { return value + 0.1 * (i % 4); });
    Checker checker(algorithm_of(measure.name), input);
    const auto passes_with = [&](const std::function<double(double, Index)>& change) {
      Input faulty = input;
      faulty.points = changed(points, change);
      return checker.check(reference(measure.name, faulty)).ok();
    };
    const Output right = reference(measure.name, input);
    CHECK(checker.check(right).ok());
    CHECK(algorithm_of(measure.name).check_part(input, right).ok());
    CHECK(!passes_with([](double value, Index i) { return i % 3 == 2 ? 3 : value; }));
    CHECK(!passes_with([&](double value, Index i) { return i % 3 == 2 ? points[(i + 3) % 18] : value; }));
    Output wrong = right;
    wrong.where = {right.where[0], right.where[1]};
    CHECK_THAT(checker.check(wrong).describe(), contains("three numbers"));
    wrong.where = {right.where[1], right.where[2], right.where[0]};
    CHECK(!checker.check(wrong).ok());
  }
}

TEST_CASE("measures: a box in 3D is held to its axes", "[measures]") {
  const Input input = in_3d(brick(), 1e-4);
  Checker checker(algorithm_of(BoundingBox::name), input);
  const auto verdict_on = [&](const std::optional<Array<double>>& axes) {
    return checker.check(Output{144, 143.99, 144.01, {0, 0, 1}, 1, axes}).describe();
  };
  CHECK(verdict_on({{{3, 3}, {0, 0, 1, 0, -1, 0, 1, 0, 0}}}) == "within-bound");
  CHECK_THAT(verdict_on({{{3, 3}, {0, 0, 1, 0.6, 0.8, 0, -0.8, 0.6, 0}}}), contains("a value from 143.99"));
  CHECK_THAT(verdict_on({{{3, 3}, {0, 0, 1, 0, 2, 0, 0.5, 0, 0}}}), contains("axes"));
  CHECK_THAT(verdict_on({{{3, 3}, {1, 0, 0, 0, 1, 0, 0, 0, 1}}}), contains("axes"));
  CHECK_THAT(verdict_on({}), contains("axes"));
}

TEST_CASE("measures: the check by a subset in 3D keeps a far point", "[measures]") {
  const Array<double> cloud = generate_point_set({}, 20000, 3);
  const Input input =
      in_3d(changed(cloud, [](double value, Index i) { return i == 3002 ? 3 : value; }), 1e-2);
  const Algorithm& diameter = algorithm_of(Diameter::name);
  CHECK(diameter.check_part(input, reference(Diameter::name, input)).ok());
  CHECK_THAT(diameter.check_part(input, reference(Diameter::name, in_3d(cloud, 1e-2))).describe(),
             contains("upper: expected at least"));
}

GPUDUEL_VARIANT_TEST(EnclosingBall, "in 3D, a centre at the end of the bounds' z gets a warning", "") {
  Input input = in_3d(brick(), 5e-3);
  CHECK(warnings_of(EnclosingBall::name, input, variant.run(input)).empty());
  input.bounds = Bounds{-9, -9, 9, 9};
  input.z_bounds = {12, 20};
  CHECK_THAT(warnings_of(EnclosingBall::name, input, Tested(variant).require(input, std::hypot(12, 2.5))),
             contains("edge"));
}

TEST_CASE("measures: pictures in 3D show the figure from three sides", "[measures]") {
  // Where the figure is `side` across, this is the pixel at (x, z) from its middle, in the second panel.
  const auto shows = [](std::string_view name, double side, double x, double z) {
    const Input input = in_3d(brick(), 1e-4);
    const Picture picture = algorithm_of(name).picture(input, reference(name, input));
    CHECK(picture.annotations.panels.size() == 3);
    return is_inked(picture, 690 + x * 400 / (1.1 * side), 200 - z * 400 / (1.1 * side));
  };
  CHECK(shows(Diameter::name, 12, 0, 0));
  CHECK(shows(BoundingBox::name, 12, 1.5, 3));
  CHECK(!shows(BoundingBox::name, 12, 0, 3));
  CHECK(shows(Width::name, 12, 0, 1.5));  // Turned, so that the slab lies level.
  CHECK(!shows(Width::name, 12, 0, 0));
  CHECK(shows(EnclosingBall::name, 13, 6.5, 0));
  CHECK(shows(Annulus::name, 13, 0, -6.5));
  CHECK(shows(FitCircle::name, 13, -6.5, 0));
  CHECK(shows(OneMedian::name, 12, 0, 0));
}

TEST_CASE("measures: dimensions, columns and bounds must agree", "[measures]") {
  const auto refusal = [](const Input& input) { algorithm_of(Annulus::name).require_valid(input); };
  const Array<double> flat({1, 2}, {0, 0});
  CHECK_THROWS_WITH(refusal({.points = brick()}), contains("must have 2 columns, not 3; for points in 3D"));
  CHECK_THROWS_WITH(refusal({.points = flat, .dimensions = 3}), contains("must have 3 columns"));
  CHECK_THROWS_WITH(refusal({.points = flat, .dimensions = 4}), contains("2 or 3"));
  CHECK_THROWS_WITH(refusal({.points = brick(), .bounds = Bounds{}, .dimensions = 3}),
                    contains("six numbers"));
  CHECK_THROWS_WITH(refusal({.points = flat, .bounds = Bounds{}, .z_bounds = {{0, 1}}}),
                    contains("four numbers"));
  CHECK_THROWS_WITH(refusal({.points = brick(), .bounds = Bounds{}, .dimensions = 3, .z_bounds = {{1, 1}}}),
                    contains("Z0 < Z1"));
  CHECK_THROWS_WITH(refusal(in_3d({{2, 3}, {0, 0, -1e308, 0, 0, 1e308}}, 1)), contains("rescale"));
  const Algorithm& annulus = algorithm_of(Annulus::name);
  CHECK(annulus.settings_of(annulus.input_with({{"bounds", "1,2,3,4,5,6"}})).at("bounds") == "1,2,3,4,5,6");
}

}  // namespace
}  // namespace gpuduel

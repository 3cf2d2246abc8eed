#include <gpuduel/algorithms/nbody.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "support/half_precision.hpp"
#include "support/maps.hpp"

namespace gpuduel {
namespace {

using testing::Approx;
using testing::contains;

Array<double> bodies_at(std::vector<double> coordinates) {
  const Index rows = std::ssize(coordinates) / 2;
  return {{rows, 2}, std::move(coordinates)};
}

NBody::Input generated_bodies(const Case& wanted) {
  return std::any_cast<NBody::Input>(NBody::contract().make_input(wanted));
}

NBody::Output direct_sum_of(const NBody::Input& input) {
  return std::any_cast<NBody::Output>(NBody::contract().run_reference(input));
}

void check_field(const NBody::Output& output, const std::vector<double>& expected) {
  REQUIRE(output.field.shape() == Shape{std::ssize(expected) / 2, 2});
  for (Index i = 0; i < output.field.size(); ++i) CHECK(output.field[i] == Approx(expected[i]).epsilon(1e-6));
}

GPUDUEL_VARIANT_TEST(NBody, "a few bodies, in any units", "") {
  check_field(variant.run({bodies_at({0, 0, 0, 0, 2, 0})}), {0.5, 0, 0.5, 0, -1, 0});
  check_field(variant.run({bodies_at({1e9, 5, 1e9 + 3, 9}), {50, -25}}), {-3, -4, -6, -8});
  check_field(variant.run({bodies_at({0, 0, 0, 0x1p-90}), {0x1p500, 0x1p450}}), {0, 0x1p540, 0, -0x1p590});
  // A mass under 2^-64 of the largest is none.
  check_field(variant.run({bodies_at({0, 0, 1, 0}), {1, 0x1p-65}}), {0, 0, -1, 0});
  // Places are multiples of 2^-25 of a scale in which these span 1/4, and a tie goes to the even one.
  check_field(variant.run({bodies_at({-1, 0, 1, 0, 0, 0, 0x1p-23, 0}), {0, 0, 1, 1}}),
              {2, 0, -2, 0, 0, 0, 0, 0});
  check_field(variant.run({bodies_at({4, 4})}), {0, 0});
}

GPUDUEL_VARIANT_TEST(NBody, "a ring of n bodies pulls each inwards by (n - 1) / 2", "") {
  constexpr Index count = 600;
  std::vector<double> ring;
  for (Index i = 0; i < count; ++i) {
    const std::complex<double> place = std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(i) / count);
    ring.insert(ring.end(), {place.real(), place.imag()});
  }
  const NBody::Output output = variant.run({bodies_at(ring)});
  double worst = 0;
  for (Index i = 0; i < 2 * count; ++i) worst = std::max(worst, std::abs(output.field[i] + 299.5 * ring[i]));
  CHECK(worst < 0.02);
}

GPUDUEL_VARIANT_TEST(NBody, "awkward places and masses stay within the bound", "") {
  const std::string kind = GENERATE("coincident", "halving", "two cells", "signed", "wide");
  CAPTURE(kind);
  constexpr Index count = 700;
  std::vector<double> places = generate_points({.seed = 5}, count).to_vector();
  std::vector<double> masses(count, 1);
  for (Index i = 0; i < 2 * count; ++i) {
    if (kind == "coincident") places[i] = i < 10 ? places[i] : 0.5;
    if (kind == "halving") places[i] = std::ldexp(places[i], static_cast<int>(-(i / 2 % 24)));
    if (kind == "two cells") places[i] = static_cast<double>(i / 2 % 2) + 1e-6 * places[i];
    if (kind == "signed") masses[i / 2] = i / 2 % 2 == 0 ? 1 : -1;
    if (kind == "wide") masses[i / 2] = std::ldexp(1.0, static_cast<int>(-(i / 2 % 70)));
  }
  const NBody::Input input{bodies_at(places), masses};
  CHECK(check<NBody>(input, variant.run(input)).describe() == "within-bound");
}

/// One body is so far away that the others share a cell of the tree, where no node is far from another.
NBody::Input crowded_by_an_outlier(const Case& wanted) {
  NBody::Input input = generated_bodies(wanted);
  std::vector<double> places = input.points.to_vector();
  places[0] = 1e5;
  input.points = bodies_at(places);
  return input;
}

GPUDUEL_VARIANT_TEST(NBody, "walks too long for one pass", "") {
  const NBody::Input input = crowded_by_an_outlier({.size = "4099"});
  CHECK(check<NBody>(input, variant.run(input)).describe() == "within-bound");
}

GPUDUEL_VARIANT_TEST(NBody, "walks that fill a warp's stack", "[large]") {
  const NBody::Input input = crowded_by_an_outlier({.size = "40009", .pattern = "one-mass"});
  CHECK(check<NBody>(input, variant.run(input)).describe() == "within-bound");
}

GPUDUEL_VARIANT_TEST(NBody, "a real map", "[data]") {
  const NBody::Input input{berlin()};
  CHECK(check<NBody>(input, variant.run(input)).describe() == "within-bound");
}

GPUDUEL_VARIANT_TEST(NBody, "a series that lacks a term fails the bound", "") {
  // A mass in the corner of its nodes makes the series converge as slowly as they can.
  NBody::Input input = generated_bodies({.size = "1500", .pattern = "one-mass"});
  std::vector<double> places = input.points.to_vector();
  const Index heavy = std::ranges::max_element(input.masses) - input.masses.begin();
  places[2 * heavy] = places[2 * heavy + 1] = 0;
  input.points = bodies_at(places);
  input.terms = 1;
  const NBody::Output output = variant.run(input);
  CHECK(check<NBody>(input, output).ok());
  input.terms = 2;
  CHECK(check<NBody>(input, output).ok() == (variant.info.name != "tuned"));
}

NBody::Output with_each_value(const NBody::Output& output, const std::function<double(Index)>& value_at) {
  std::vector<double> field(output.field.size());
  for (Index i = 0; i < output.field.size(); ++i) field[i] = value_at(i);
  return {.field = {output.field.shape(), std::move(field)}};
}

TEST_CASE("nbody: planted errors fail, in full and in part", "[nbody]") {
  const Algorithm nbody = NBody::contract();
  const NBody::Input input = generated_bodies({.size = "1500"});
  const NBody::Output right = direct_sum_of(input);
  const auto fails = [&](const NBody::Output& output) {
    const bool in_full = check<NBody>(input, output).mismatch.has_value();
    CHECK(nbody.check_part(input, output).mismatch.has_value() == in_full);
    return in_full;
  };
  const auto with_masses = [&](const std::function<void(std::vector<double>&)>& change) {
    std::vector<double> masses = input.masses.to_vector();
    change(masses);
    return direct_sum_of({input.points, masses});
  };
  CHECK(!fails(right));
  CHECK(fails(with_masses([](std::vector<double>& masses) { masses.back() = 0; })));
  CHECK(fails(with_masses([](std::vector<double>& masses) { std::swap(masses[0], masses[1]); })));
  CHECK(
      fails(with_each_value(right, [&](Index i) { return i % 2 == 0 ? right.field[i] : -right.field[i]; })));
  CHECK(fails(with_each_value(
      right, [&](Index i) { return to_half_precision(static_cast<float>(right.field[i])); })));
  CHECK(fails(with_each_value(right, [&](Index i) { return i == 7 ? NAN : right.field[i]; })));
  CHECK(fails({.field = bodies_at({0, 0})}));
}

TEST_CASE("nbody: with one mass, a million bodies each show one lost term", "[nbody]") {
  const NBody::Input input = generated_bodies({.size = "2^20", .pattern = "one-mass"});
  const NBody::Output right = direct_sum_of(input);
  const NBody::Output lost =
      with_each_value(right, [&](Index i) { return i / 2 == 777 ? 0 : right.field[i]; });
  CHECK_THAT(check<NBody>(input, lost).describe(), contains("field[777]") && contains("1 of 1048576"));
}

TEST_CASE("nbody: the bound is on the length of an error", "[nbody]") {
  const NBody::Input input{bodies_at({0, 0, 1, 0})};
  const double bound = 0x1p-16 + 0x1p-15;
  const auto passes = [&](double x, double y) {
    return check<NBody>(input, {bodies_at({1 + x, y, -1, 0})}).ok();
  };
  CHECK(passes(0.99 * bound, 0));
  CHECK(!passes(0, 1.01 * bound));
  CHECK(!passes(0.75 * bound, 0.75 * bound));
}

TEST_CASE("nbody: the picture's arrows point along the field", "[nbody]") {
  const NBody::Input input{bodies_at({0, 0, 1, 1})};
  const Picture picture = NBody::contract().picture(input, direct_sum_of(input));
  REQUIRE(picture.annotations.marks.size() == 2);
  const std::vector<Pixel>& arrow = picture.annotations.marks.front().points;
  CHECK(arrow[1].x > arrow[0].x);
  CHECK(arrow[1].x - arrow[0].x == Approx(arrow[0].y - arrow[1].y));
}

TEST_CASE("nbody: bad bodies are refused", "[nbody]") {
  const auto refusal = [](const NBody::Input& input) { NBody::contract().require_valid(input); };
  const Array<double> two = bodies_at({0, 0, 1, 1});
  CHECK_THROWS_WITH(refusal({bodies_at({})}), contains("no bodies"));
  CHECK_THROWS_WITH(refusal({two, {1, 2, 3}}),
                    contains("2 bodies, so --masses must have as many values, not 3"));
  CHECK_THROWS_WITH(refusal({two, {1, HUGE_VAL}}), contains("masses, row 1: inf"));
  CHECK_THROWS_WITH(refusal({two, {1, 1e300}}), contains("rescale the masses"));
  CHECK_THROWS_WITH(refusal({bodies_at({0, 0, 1e300, 0})}), contains("rescale"));
  CHECK_THROWS_WITH(refusal({two, {}, 17}), contains("--terms must be from 1 to 16"));
  CHECK_THROWS_WITH(refusal({two, {}, 0}), contains("--terms must be from 1 to 16"));
}

}  // namespace
}  // namespace gpuduel

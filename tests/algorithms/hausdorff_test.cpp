#include <gpuduel/algorithms/hausdorff.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>

#include "geometry/two_sets.hpp"
#include "support/maps.hpp"

namespace gpuduel {
namespace {

using testing::Approx;
using testing::contains;

std::vector<float> values_of(const Hausdorff::Output& output) {
  return {output.value, output.forward, output.backward};
}

GPUDUEL_VARIANT_TEST(Hausdorff, "the two directions differ, also far from the origin", "") {
  const double at = GENERATE(0.0, 1e9);
  const Array<double> points({2, 2}, {at, 0, at + 3, 5});
  const Array<double> others({3, 2}, {at, 1, at - 5, -12, at, 1});
  CHECK(values_of(variant.run({points, others})) == std::vector<float>{13, 5, 13});
}

GPUDUEL_VARIANT_TEST(Hausdorff, "a set is no distance from itself", "") {
  const Index count = GENERATE(1, 1500);
  const Array<double> points = generate_points({.pattern = "clustered"}, count);
  CHECK(values_of(variant.run({points, points})) == std::vector<float>{0, 0, 0});
}

GPUDUEL_VARIANT_TEST(Hausdorff, "sets that are far apart, or crowded by an outlier, defeat no guess", "") {
  const bool is_outlier = GENERATE(true, false);
  std::vector<double> others = generate_points({.seed = 2}, 5003).to_vector();
  for (std::size_t i = 0; i < (is_outlier ? 2 : others.size()); ++i) others[i] += 1000;
  const Hausdorff::Input input{generate_points({.seed = 1}, 301), {{5003, 2}, others}};
  CHECK(check<Hausdorff>(input, variant.run(input)).describe() == "identical");
}

GPUDUEL_VARIANT_TEST(Hausdorff, "the halves of real maps", "[data]") {
  const auto require = [&](const Array<double>& map, double forward, double backward, double side) {
    const auto [first, second] = halves_of(map);
    const Hausdorff::Output output = variant.run({first, second});
    CHECK(output.forward == Approx(forward).epsilon(0).margin(2e-7 * side));
    CHECK(output.backward == Approx(backward).epsilon(0).margin(2e-7 * side));
    CHECK(output.value == output.backward);
  };
  require(berlin(), 318.90437, 500.89919, 1715);
  require(airports(), 8.3225950, 43.421724, 322);
}

GPUDUEL_VARIANT_TEST(Hausdorff, "in 3D, also far from the origin", "") {
  const double at = GENERATE(0.0, 1e9);
  const Array<double> points({2, 3}, {0, 0, at, 2, 3, at + 7});
  const Array<double> others({3, 3}, {0, 0, at + 1, -3, -4, at - 12, 0, 0, at + 1});
  CHECK(values_of(variant.run({points, others, 3})) == std::vector<float>{13, 7, 13});
}

GPUDUEL_VARIANT_TEST(Hausdorff, "points in a plane or on a line in 3D give what they do in 2D", "") {
  const Recipe recipe{.pattern = GENERATE("uniform", "collinear")};
  const Index flat_axis = GENERATE(0, 1, 2);
  const auto lifted = [&](const Array<double>& points) {
    std::vector<double> words;
    for (Index row = 0; row < points.rows(); ++row) {
      words.insert(words.end(), {points(row, 0), points(row, 1)});
      words.insert(words.end() - flat_axis, 5);
    }
    return Array<double>({points.rows(), 3}, words);
  };
  const Hausdorff::Input flat{generate_points(recipe, 300), generate_points(recipe.next(), 200)};
  CHECK(values_of(variant.run({lifted(flat.points), lifted(flat.others), 3})) ==
        values_of(variant.run(flat)));
}

GPUDUEL_VARIANT_TEST(Hausdorff, "the halves of real solids", "[data]") {
  constexpr double known[3][2] = {
      {0.49970049, 0.10834358}, {0.033347727, 0.022944921}, {2.0311429, 27.682125}};
  const std::array<Array<double>, 3> solids = real_solids();
  for (std::size_t i = 0; i < solids.size(); ++i) {
    const auto [first, second] = halves_of(solids.at(i));
    const Hausdorff::Output output = variant.run({first, second, 3});
    const double margin = 2e-7 * Box3::around(solids.at(i)).longest_side();
    CHECK(output.forward == Approx(known[i][0]).epsilon(0).margin(margin));
    CHECK(output.backward == Approx(known[i][1]).epsilon(0).margin(margin));
  }
}

/// The definition: every pair, in the contract's floats.
float farthest_by_all_pairs(const Array<float>& from, const Array<float>& to, Index dimensions) {
  const int words = words_of_point(dimensions);
  float farthest = 0;
  for (Index i = 0; i < from.size(); i += words) {
    float nearest = 1;
    for (Index j = 0; j < to.size(); j += words) {
      const float dx = from[i] - to[j];
      const float dy = from[i + 1] - to[j + 1];
      const float dz = dimensions == 3 ? from[i + 2] - to[j + 2] : 0;
      nearest = std::min(nearest, (dx * dx + dy * dy) + dz * dz);
    }
    farthest = std::max(farthest, nearest);
  }
  return farthest;
}

TEST_CASE("hausdorff: the reference's tree gives the bits of all pairs, and one bit off differs",
          "[hausdorff]") {
  const Algorithm hausdorff = Hausdorff::contract();
  const std::string size = GENERATE("1", "2x3", "4500x60", "700x333");
  const Index dimensions = GENERATE(2, 3);
  for (const std::string& pattern : hausdorff.patterns) {
    CAPTURE(size, pattern, dimensions);
    const auto input = std::any_cast<Hausdorff::Input>(hausdorff.make_input(
        {.size = size, .pattern = pattern, .options = {{"dimensions", to_text(dimensions)}}}));
    const TwoSets placed(input);
    const auto& [points, others] = placed.sets;
    const Hausdorff::Output right =
        hausdorff_output(farthest_by_all_pairs(points, others, dimensions),
                         farthest_by_all_pairs(others, points, dimensions), placed.unscale);
    Checker checker(hausdorff, input);
    CHECK(checker.check(right).describe() == "identical");
    for (const float towards : {-1.0F, 1e30F}) {
      Hausdorff::Output wrong = right;
      wrong.backward = std::nextafter(right.backward, towards);
      CHECK_THAT(checker.check(wrong).describe(), contains("backward"));
    }
  }
}

TEST_CASE("hausdorff: the picture joins the farthest pair", "[hausdorff]") {
  const Algorithm hausdorff = Hausdorff::contract();
  const Hausdorff::Input input{{{2, 2}, {0, 0, 8, 8}}, {{2, 2}, {0, 1, 0, 8}}};
  const Picture picture = hausdorff.picture(input, hausdorff.run_reference(input));
  CHECK(is_inked(picture, 256, 256 - 256 / 1.1));
  CHECK(!is_inked(picture, 256, 256));

  // The pair lies along z, at the greatest y. The third panel shows y to the right and z upwards.
  const Hausdorff::Input solid{{{2, 3}, {0, 0, 0, 0, 8, 8}}, {{2, 3}, {0, 1, 0, 0, 8, 1}}, 3};
  const Picture views = hausdorff.picture(solid, hausdorff.run_reference(solid));
  CHECK(is_inked(views, 1180 + 200 / 1.1, 200));
  CHECK(!is_inked(views, 1180, 200));
}

TEST_CASE("hausdorff: bad sets are refused", "[hausdorff]") {
  const auto refusal = [](const Hausdorff::Input& input) { Hausdorff::contract().require_valid(input); };
  const Array<double> one({1, 2}, {0, 0});
  CHECK_THROWS_WITH(refusal({one, {{0, 2}, {}}}), contains("second set"));
  CHECK_THROWS_WITH(refusal({{{0, 2}, {}}, one}), contains("first set"));
  CHECK_THROWS_WITH(refusal({one, {{2, 2}, {0, 0, -HUGE_VAL, 1}}}), contains("others, row 1: -inf"));
  CHECK_THROWS_WITH(refusal({one, {{1, 2}, {1e300, 0}}}), contains("rescale"));
}

}  // namespace
}  // namespace gpuduel

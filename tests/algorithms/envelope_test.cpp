#include <gpuduel/algorithms/envelope.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <any>
#include <cmath>

namespace gpuduel {
namespace {

using Floats = std::vector<float>;
using testing::contains;
using enum Envelope::Side;
constexpr Envelope::Family planes = Envelope::Family::plane;

GPUDUEL_VARIANT_TEST(Envelope, "every side of three planes", "") {
  // x, -x and y - 1, at x = -2, 0, 2 and y = 1, 4.
  Envelope::Input input{.functions = {{3, 3}, {1, 0, 0, -1, 0, 0, 0, 1, -1}},
                        .family = planes,
                        .grid = {3, 2},
                        .bounds = Bounds{-3, -0.5, 3, 5.5}};
  const auto on = [&](Envelope::Side side) {
    input.side = side;
    return variant.run(input);
  };
  CHECK(on(lower).field.to_vector() == Floats{-2, 0, -2, -2, 0, -2});
  CHECK(on(upper).field.to_vector() == Floats{2, 0, 2, 3, 3, 3});
  CHECK(on(level).field.to_vector() == Floats{0, 0, 0, 2, 0, 2});
  const Envelope::Output gaps = on(extent);
  CHECK(gaps.field.to_vector() == Floats{4, 0, 4, 5, 3, 5});
  CHECK(Floats{gaps.min, gaps.max} == Floats{0, 5});
  CHECK(std::vector{gaps.argmin, gaps.argmax} == std::vector<Index>{1, 3});
}

GPUDUEL_VARIANT_TEST(Envelope, "levels count equal distances, also far from the origin", "") {
  const double at = GENERATE(0.0, 1e9);
  const Array<double> points({5, 2}, {at + 3, 4, at, 1, at - 5, 0, at + 3, 4, at, -13});
  const Floats sorted{1, 5, 5, 5, 13};
  for (Index k = 1; k <= 5; ++k) {
    CHECK(variant
              .run({.functions = points,
                    .side = level,
                    .k = k,
                    .grid = {1, 1},
                    .bounds = Bounds{at - 1, -1, at + 1, 1}})
              .min == sorted[k - 1]);
  }
}

GPUDUEL_VARIANT_TEST(Envelope, "the extent of the duals of points is their width in each direction", "") {
  const Array<double> rectangle({4, 2}, {0, 0, 4, 0, 0, 3, 4, 3});
  const Envelope::Output output = variant.run({.functions = rectangle,
                                               .family = planes,
                                               .side = extent,
                                               .grid = {2, 2},
                                               .bounds = Bounds{-0.5, -0.5, 1.5, 1.5}});
  CHECK(output.field.to_vector() == Floats{0, 4, 3, 7});
}

GPUDUEL_VARIANT_TEST(Envelope, "QuickSelect takes about log n passes, and peeling k", "") {
  const bool peels = variant.info.name == "peeling";
  const auto passes_for = [&](Index count) {
    // In rising order, which would be the worst for pivots that were not random.
    std::vector<double> rows;
    for (Index i = 0; i < count; ++i)
      rows.insert(rows.end(), {8 * random_fraction(1, i), 8 * random_fraction(2, i), static_cast<double>(i)});
    const Envelope::Input input{
        .functions = {{count, 3}, rows}, .family = planes, .side = level, .grid = {4, 4}};
    const Envelope::Output output = variant.run(input);
    CHECK(check<Envelope>(input, output).describe() == "identical");
    return output.passes;
  };
  for (const Index bits : peels ? std::vector<Index>{4, 6, 8} : std::vector<Index>{4, 5, 8, 12}) {
    const Index count = Index{1} << bits;
    const Index passes = passes_for(count);
    CAPTURE(count, passes);
    if (peels) {
      CHECK(passes == count / 2);
    } else if (count == 16 && variant.info.name == "tuned" && variant.backend.name().starts_with("gl")) {
      CHECK(passes == 1);  // So few are counted.
    } else if (variant.info.backend != "cpu") {
      CHECK(passes >= bits / 2);
      CHECK(passes <= 3 * bits + 2);
    }
  }
}

GPUDUEL_VARIANT_TEST(Envelope, "a level that is neither culled nor counted takes two bands", "") {
  const Envelope::Input input{
      .functions = generate_points({}, 25), .side = level, .k = 3, .grid = {8501, 31}};
  CHECK(check<Envelope>(input, variant.run(input)).describe() == "identical");
}

GPUDUEL_VARIANT_TEST(Envelope, "the levels of a real map agree with distances in double", "[data]") {
  const auto cities = read_array<double>(testing::data_file("berlin52.tsp"));
  const Envelope::Input input{
      .functions = cities, .side = level, .k = 5, .grid = {18, 12}, .bounds = Bounds{0, 0, 1800, 1200}};
  const Envelope::Output output = variant.run(input);
  for (int row = 0; row < 12; ++row) {
    std::vector<double> distances(cities.rows());
    for (Index city = 0; city < cities.rows(); ++city)
      distances[city] = std::hypot(350 - cities(city, 0), 100 * row + 50 - cities(city, 1));
    std::ranges::sort(distances);
    CHECK(output.field(row, 3) == testing::Approx(distances[4]).margin(1e-3));
  }
}

GPUDUEL_TEST("envelope: gl/textbook carries a level's count from one batch of functions to the next",
             "[envelope][gl]") {
  const auto input = std::any_cast<Envelope::Input>(
      Envelope::contract().make_input({.size = "70001", .options = {{"grid", "3x2"}, {"side", "level"}}}));
  CHECK(check<Envelope>(input, testing::backend("gl").run<Envelope>(input, "textbook")).describe() ==
        "identical");
}

TEST_CASE("envelope: the partial check sees the last cell and the extremes", "[envelope]") {
  const Algorithm envelope = Envelope::contract();
  const std::any input = envelope.make_input({.size = "9", .options = {{"grid", "100x100"}}});
  auto output = std::any_cast<Envelope::Output>(envelope.run_reference(input));
  CHECK(envelope.check_part(input, output).ok());
  Envelope::Output inflated = output;
  Floats with_peak = output.field.to_vector();
  inflated.argmax = 1;
  with_peak[1] = inflated.max = 1e30F;
  inflated.field = {{100, 100}, with_peak};
  CHECK_THAT(envelope.check_part(input, inflated).describe(), contains("field[0,1]"));
  ++output.argmax;
  CHECK_THAT(envelope.check_part(input, output).describe(), contains("argmax"));
  Floats field = output.field.to_vector();
  field.back() /= 2;
  output.field = {{100, 100}, field};
  CHECK_THAT(envelope.check_part(input, output).describe(), contains("field[99,99]"));
}

TEST_CASE("envelope: bad functions and options are refused", "[envelope]") {
  const auto refusal = [](const Envelope::Input& input) { Envelope::contract().require_valid(input); };
  const Array<double> two({2, 2}, {0, 0, 1, 1});
  CHECK_THROWS_WITH(refusal({.functions = {{0, 2}, {}}}), contains("no functions"));
  CHECK_THROWS_WITH(refusal({.functions = {{1, 3}, {1, 2, 3}}}), contains("2 columns"));
  CHECK_THROWS_WITH(refusal({.functions = {{1, 1}, {1}}, .family = planes}), contains("3 columns"));
  CHECK_THROWS_WITH(refusal({.functions = {{2, 2}, {0, 0, 1, NAN}}}), contains("row 1: nan"));
  CHECK_THROWS_WITH(
      refusal({.functions = {{2, 2}, {0, 0, 1e30, 0}}, .family = planes, .bounds = Bounds{0, 0, 1e9, 1}}),
      contains("row 1: this plane"));
  CHECK_THROWS_WITH(refusal({.functions = two, .k = 1}), contains("--side level"));
  CHECK_THROWS_WITH(refusal({.functions = two, .side = level, .k = 0}), contains("at least 1"));
  CHECK_THROWS_WITH(refusal({.functions = two, .side = level, .k = 3}), contains("from 1 to 2"));
  CHECK_THROWS_WITH(refusal({.functions = two, .family = planes, .grid = {0, 4}}), contains("--grid"));
  CHECK_THROWS_WITH(refusal({.functions = two, .family = planes, .bounds = Bounds{1, 0, 1, 1}}),
                    contains("--bounds"));
}

TEST_CASE("envelope: a level above the number of functions is refused before any is made", "[envelope]") {
  std::any input = Envelope::Input{.side = level, .k = 9};
  CHECK_THROWS_WITH(Envelope::contract().generate(input, {.size = {8}, .pattern = "uniform"}),
                    contains("from 1 to 8"));
}

}  // namespace
}  // namespace gpuduel

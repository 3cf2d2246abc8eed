#include <gpuduel/algorithms/voronoi.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/conformance.hpp>
#include <gpuduel/generate.hpp>
#include <gpuduel/testing.hpp>

#include <cmath>

namespace gpuduel {
namespace {

using Labels = std::vector<std::int32_t>;
using testing::contains;

GPUDUEL_VARIANT_TEST(Voronoi, "rows rise from y0 and a tie goes to the first site", "") {
  const double offset = GENERATE(0.0, 1e9);
  const Array<double> points({3, 2}, {offset + 5, 1, offset + 1, 1, offset + 1, 4});
  const Voronoi::Output output = variant.run({points, {3, 2}, Bounds{offset, 0, offset + 6, 4}});
  CHECK(output.labels.to_vector() == Labels{1, 0, 0, 2, 2, 0});
  CHECK(output.distance.to_vector() == std::vector<float>{0, 2, 0, 1, std::sqrt(5.0F), 2});
}

GPUDUEL_VARIANT_TEST(Voronoi, "the last of 70001 sites is found", "") {
  std::vector<double> coordinates(2 * 70'001, 10);
  coordinates[2 * 70'000] = coordinates[2 * 70'000 + 1] = 0.5;
  const Voronoi::Output output = variant.run({{{70'001, 2}, coordinates}, {2, 2}, Bounds{0, 0, 1, 1}});
  CHECK(output.labels.to_vector() == Labels(4, 70'000));
}

GPUDUEL_VARIANT_TEST(Voronoi, "a site that wins only by rounding is found among 70001", "") {
  // The first eight are so close together that one can lose at each corner of a tile, yet tie inside it.
  std::vector<double> coordinates(2 * 70'001, 10);
  for (int i = 0; i < 16; ++i) coordinates[i] = 2e-7 * random_fraction(1, i);
  const Voronoi::Input input{{{70'001, 2}, coordinates}, {24, 24}, Bounds{-1, -1, 1, 1}};
  CHECK(check<Voronoi>(input, variant.run(input)).describe() == "identical");
}

GPUDUEL_VARIANT_TEST(Voronoi, "real maps agree with distances in double", "[data]") {
  const bool cities = GENERATE(true, false);
  const Array<double> points =
      cities ? read_array<double>(testing::data_file("berlin52.tsp"))
             : read_array<double>(testing::data_file("airports.csv"), {.columns = {"longitude", "latitude"}});
  const Bounds bounds = cities ? Bounds{0, 0, 1800, 1200} : Bounds{-130, 20, -60, 50};
  const Voronoi::Input input{points, {40, 24}, bounds};
  const Voronoi::Output output = variant.run(input);
  CHECK(check<Voronoi>(input, output).describe() == "identical");

  for (int row = 0; row < 24; row += 5) {
    const double x = bounds.x0 + (row + 0.5) * bounds.width() / 40;
    const double y = bounds.y0 + (row + 0.5) * bounds.height() / 24;
    double least = HUGE_VAL;
    for (Index site = 0; site < points.rows(); ++site)
      least = std::min(least, std::hypot(x - points(site, 0), y - points(site, 1)));
    CHECK(output.distance(row, row) == testing::Approx(least).margin(1e-6 * bounds.width()));
  }
}

/// Four points tie at a cell, each many times over. The last tile is one cell, so its bounds are exact.
Case lattice_with_ties(const char* count) {
  return {count, "lattice", ElementType::f32, {{"grid", "9x9"}, {"bounds", "-1,-1,8,8"}}};
}

std::vector<Case> awkward_sites(const char* count) {
  return {lattice_with_ties(count),
          {count, "clustered", ElementType::f32, {{"grid", "13x9"}}},
          // Near the centre hardly a box can be left out, so GL's walk takes several passes.
          {count, "cocircular", ElementType::f32, {{"grid", "2x1"}, {"bounds", "0.01,0.01,0.02,0.02"}}},
          // From so far away, rounding makes different sites tie.
          {count, "uniform", ElementType::f32, {{"grid", "1x1"}, {"bounds", "3e4,0,3.1e4,1"}}}};
}

void check_tuned(const char* backend, const std::vector<Case>& cases) {
  const testing::Conformance result = testing::check_conformance(
      testing::registry(), testing::backend(backend), testing::registry().variant("voronoi", backend), cases);
  for (const std::string& failure : result.failures) FAIL_CHECK(failure);
  CHECK(result.passed == std::ssize(cases));
}

Case two_batches() { return {"2050", "uniform", ElementType::f32, {{"grid", "515x513"}}}; }

GPUDUEL_TEST("voronoi: the simulator's tiles keep their nearest sites between batches",
             "[voronoi][cuda-sim]") {
  check_tuned("cuda-sim", {two_batches()});
}

GPUDUEL_TEST("voronoi: a GPU's tiles keep their nearest sites between batches", "[voronoi][cuda]") {
  check_tuned("cuda", {two_batches()});
}

GPUDUEL_TEST("voronoi: the masks of a row of tiles need not fit a row of a texture", "[voronoi][gl]") {
  check_tuned("gl",
              {{"4200", "uniform", ElementType::f32, {{"grid", "16384x17"}, {"bounds", "0,0,1,0.001"}}}});
}

GPUDUEL_TEST("voronoi: sorting many sites changes no label on GL", "[voronoi][gl]") {
  check_tuned("gl", awkward_sites("65537"));
}

GPUDUEL_TEST("voronoi: sorting many sites changes no label on the simulator", "[voronoi][cuda-sim]") {
  check_tuned("cuda-sim",
              {lattice_with_ties("65537"), {"65537", "clustered", ElementType::f32, {{"grid", "33x17"}}}});
}

GPUDUEL_TEST("voronoi: sorting many sites changes no label on a GPU", "[voronoi][cuda]") {
  check_tuned("cuda", awkward_sites("512"));  // The most that are not sorted.
  check_tuned("cuda", awkward_sites("65537"));
  check_tuned("cuda", awkward_sites("1048577"));
}

TEST_CASE("voronoi: the default bounds are the box and a margin", "[voronoi]") {
  const auto distances = [](const Array<double>& points) {
    return std::any_cast<Voronoi::Output>(Voronoi::contract().run_reference(Voronoi::Input{points, {11, 1}}))
        .distance;
  };
  CHECK(distances({{2, 2}, {0, 0, 10, 0}}).to_vector() ==
        std::vector<float>{0, 1, 2, 3, 4, 5, 4, 3, 2, 1, 0});
  CHECK(distances({{1, 2}, {7, 7}})[5] == 0);
}

TEST_CASE("voronoi: the partial check sees the last row", "[voronoi]") {
  const Algorithm voronoi = Voronoi::contract();
  const std::any input = voronoi.make_input({.size = "9", .options = {{"grid", "8x100"}}});
  auto output = std::any_cast<Voronoi::Output>(voronoi.run_reference(input));
  CHECK(voronoi.check_part(input, output).ok());

  Labels labels = output.labels.to_vector();
  ++labels.back();
  output.labels = {{100, 8}, labels};
  CHECK_THAT(voronoi.check_part(input, output).describe(), contains("labels[99,7]"));
}

TEST_CASE("voronoi: bad points and bounds are refused", "[voronoi]") {
  const auto refusal = [](const Voronoi::Input& input) { Voronoi::contract().require_valid(input); };
  const Array<double> two({2, 2}, {0, 0, 1, 1});
  CHECK_THROWS_WITH(refusal({.points = {{0, 2}, {}}}), contains("no points"));
  CHECK_THROWS_WITH(refusal({.points = {{1, 3}, {1, 2, 3}}}), contains("2 columns"));
  CHECK_THROWS_WITH(refusal({.points = {{2, 2}, {0, 0, 1, HUGE_VAL}}}), contains("row 1: inf"));
  CHECK_THROWS_WITH(refusal({.points = {{2, 2}, {-1e308, 0, 1e308, 0}}}), contains("rescale"));
  CHECK_THROWS_WITH(refusal({.points = two, .grid = {0, 4}}), contains("--grid"));
  CHECK_THROWS_WITH(refusal({.points = two, .bounds = Bounds{1, 0, 1, 1}}), contains("--bounds"));
}

}  // namespace
}  // namespace gpuduel

#include <gpuduel/algorithms/heat.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/testing.hpp>

namespace gpuduel {
namespace {

using testing::contains;

Array<float> spike(Index side) {
  std::vector<float> cells(side * side);
  cells[side / 2 * side + side / 2] = 1;
  return {{side, side}, std::move(cells)};
}

GPUDUEL_VARIANT_TEST(Heat, "one step shares a spike among its neighbours", "") {
  const Heat::Output output = variant.run({.grid = spike(3), .steps = 1, .ax = 0.25F, .ay = 0.25F});
  CHECK(output.grid.to_vector() == std::vector<float>{0, 0.25F, 0, 0.25F, 0, 0.25F, 0, 0.25F, 0});
}

GPUDUEL_VARIANT_TEST(Heat, "each boundary treats a hot corner its own way", "") {
  const auto after_one_step = [&](Heat::Boundary boundary) {
    const Array<float> corner({3, 3}, {8, 0, 0, 0, 0, 0, 0, 0, 0});
    return variant.run({.grid = corner, .steps = 1, .ax = 0.25F, .ay = 0.125F, .boundary = boundary})
        .grid.to_vector();
  };
  CHECK(after_one_step(Heat::Boundary::insulated) == std::vector<float>{5, 2, 0, 1, 0, 0, 0, 0, 0});
  CHECK(after_one_step(Heat::Boundary::periodic) == std::vector<float>{2, 2, 2, 1, 0, 0, 1, 0, 0});
  CHECK(after_one_step(Heat::Boundary::fixed) == std::vector<float>{8, 0, 0, 0, 0, 0, 0, 0, 0});
}

GPUDUEL_VARIANT_TEST(Heat, "the subnormal rim of a spike is flushed alike", "") {
  const Heat::Input input{.grid = spike(256), .steps = 200, .ay = 0.15F};
  CHECK(check<Heat>(input, variant.run(input)).describe() == "identical");
}

GPUDUEL_VARIANT_TEST(Heat, "a photograph gives the values of NumPy", "[data]") {
  const Array<float> grid = variant.run({.grid = read_array<float>(testing::data_file("camera.png"))}).grid;
  CHECK(grid(0, 0) == 199.482422F);
  CHECK(grid(256, 256) == 9.39922237F);
  CHECK(grid(511, 0) == 24.5100384F);
  CHECK(grid(100, 400) == 205.762039F);
}

GPUDUEL_VARIANT_TEST(Heat, "an output feeds the next run on the device", "") {
  Run run = variant.prepare({.grid = spike(21), .steps = 3});
  run.upload(Heat::Input{.grid = spike(21), .steps = 3});
  run.compute();
  if (variant.info.backend == "cpu") {
    CHECK_THROWS_AS(run.feed("grid", "grid"), Unsupported);
    return;
  }
  run.feed("grid", "grid");
  run.compute();
  CHECK(check<Heat>({.grid = spike(21), .steps = 6}, run.download<Heat>()).describe() == "identical");
}

TEST_CASE("heat: keeping subnormals would change 12776 cells", "[heat]") {
  const Heat::Input input{.grid = spike(256), .steps = 200, .ay = 0.15F};
  const FloatMode mode(Subnormals::keep);
  const auto kept = std::any_cast<Heat::Output>(Heat::contract().reference(input));
  CHECK_THAT(check<Heat>(input, kept).describe(), contains("12776 of 65536 values differ"));
}

TEST_CASE("heat: the partial check sees the middle rows", "[heat]") {
  const Algorithm heat = Heat::contract();
  const std::any input =
      heat.make_input({.size = "9x100", .options = {{"steps", "7"}, {"boundary", "fixed"}}});
  const auto right = std::any_cast<Heat::Output>(heat.run_reference(input));
  CHECK(heat.check_part(input, right).ok());

  std::vector<float> cells = right.grid.to_vector();
  cells[50 * 9 + 4] += 1;
  CHECK_THAT(heat.check_part(input, Heat::Output{{{100, 9}, cells}}).describe(), contains("grid[50,4]"));
}

TEST_CASE("heat: unstable rates, negative steps and empty grids are refused", "[heat]") {
  const Algorithm heat = Heat::contract();
  const auto refusal = [&](const Heat::Input& input) { heat.require_valid(input); };
  CHECK_THROWS_WITH(refusal({.grid = spike(3), .ax = 0.3F, .ay = 0.3F}), contains("--allow-unstable"));
  CHECK_THROWS_WITH(refusal({.grid = spike(3), .ax = -0.1F}), contains("--allow-unstable"));
  CHECK_THROWS_WITH(refusal({.grid = spike(3), .steps = -1}), contains("--steps"));
  CHECK_THROWS_WITH(refusal({.grid = {{0, 3}, {}}}), contains("empty"));
  CHECK_THROWS_WITH(refusal({.grid = {1, 2, 3}}), contains("rows and columns"));
  CHECK_NOTHROW(refusal({.grid = spike(3), .ax = 0.3F, .ay = 0.2F}));
  CHECK_NOTHROW(refusal({.grid = spike(3), .ax = 0.3F, .ay = 0.3F, .allow_unstable = true}));
}

}  // namespace
}  // namespace gpuduel

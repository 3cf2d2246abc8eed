#include <gpuduel/algorithms/implicit_heat.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "support/half_precision.hpp"

namespace gpuduel {
namespace {

using testing::contains;

ImplicitHeat::Input diffusion_case(const Case& wanted) {
  return std::any_cast<ImplicitHeat::Input>(ImplicitHeat::contract().make_input(wanted));
}

Array<float> diffused(const ImplicitHeat::Input& input) {
  return std::any_cast<ImplicitHeat::Output>(ImplicitHeat::contract().run_reference(input)).grid;
}

double total_heat(const Array<float>& grid) { return std::accumulate(grid.begin(), grid.end(), 0.0); }

GPUDUEL_VARIANT_TEST(ImplicitHeat, "heat spreads up to a cell that does not conduct", "") {
  // Three equal lines, since cuSPARSE takes no fewer. No heat flows between them.
  const auto thrice = [](std::vector<float> line, bool as_rows) {
    std::vector<float> cells(12);
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = line[as_rows ? i % 4 : i / 3];
    return Array<float>(as_rows ? Shape{3, 4} : Shape{4, 3}, std::move(cells));
  };
  for (const bool as_rows : {true, false}) {
    const Array<float> grid =
        variant.run({thrice({0, 7, 0, 5}, as_rows), thrice({1, 1, 1, 0}, as_rows), /*rate=*/2}).grid;
    const Array<float> expected = thrice({2, 3, 2, 5}, as_rows);
    for (Index i = 0; i < grid.size(); ++i) CHECK(grid[i] == testing::Approx(expected[i]).epsilon(1e-6));
  }
  if (variant.info.rule) return;
  const ImplicitHeat::Input row{Array<float>({1, 4}, {0, 7, 0, 5}), Array<float>({1, 4}, {1, 1, 1, 0}), 2};
  CHECK(variant.run(row).grid.to_vector() == std::vector<float>{2, 3, 2, 5});
}

// A cosine with n half waves over N cells is an eigenvector, which a step divides by 1 + 4k sin²(nπ/2N).
GPUDUEL_VARIANT_TEST(ImplicitHeat, "a wave fades by the factor that theory gives", "") {
  constexpr Index width = 37;
  constexpr Index height = 290;
  constexpr double across = 2 * std::numbers::pi / width;
  constexpr double down = 5 * std::numbers::pi / height;
  std::vector<float> wave;
  for (Index y = 0; y < height; ++y) {
    for (Index x = 0; x < width; ++x)
      wave.push_back(std::cos(across * (x + 0.5)) * std::cos(down * (y + 0.5)));
  }
  const auto factor = [](double angle) { return 1 / (1 + 4 * 8 * std::pow(std::sin(angle / 2), 2)); };
  const double two_steps = std::pow(factor(across) * factor(down), 2);
  const Array<float> grid = variant.run({.grid = Array<float>({height, width}, wave), .steps = 2}).grid;
  double largest_error = 0;
  for (Index i = 0; i < grid.size(); ++i)
    largest_error = std::max(largest_error, std::abs(grid[i] - two_steps * wave[i]));
  CHECK(largest_error < 1e-5);
}

GPUDUEL_VARIANT_TEST(ImplicitHeat, "a huge rate gives the mean, where the explicit method blows up", "") {
  if (variant.info.backend == "peer") testing::skip("cuSPARSE subtracts, and loses the diagonal's 1");
  const ImplicitHeat::Input input = diffusion_case({.size = "45x70", .options = {{"rate", "1e30"}}});
  const auto [least, greatest] = std::ranges::minmax(variant.run(input).grid.to_vector());
  CHECK(least == testing::Approx(total_heat(input.grid) / (45 * 70)).epsilon(1e-5));
  CHECK(greatest == testing::Approx(least).epsilon(1e-5));
}

GPUDUEL_VARIANT_TEST(ImplicitHeat, "a side past 65535 is solved, or refused where no texture holds it", "") {
  if (variant.info.rule) testing::skip("no bound applies at a rate that reaches this far");
  for (const char* size : {"140001x2", "1x140001"}) {
    const ImplicitHeat::Input input =
        diffusion_case({.size = size, .pattern = "sorted", .options = {{"rate", "1e9"}}});
    if (variant.info.backend == "gl") {
      CHECK_THROWS_AS(variant.run(input), Unsupported);
    } else {
      CHECK(check<ImplicitHeat>(input, variant.run(input)).describe() == "identical");
    }
  }
}

GPUDUEL_VARIANT_TEST(ImplicitHeat, "a photograph gives the values of NumPy", "[data]") {
  const ImplicitHeat::Input input{.grid = read_array<float>(testing::data_file("camera.png"))};
  const ImplicitHeat::Output output = variant.run(input);
  CHECK(check<ImplicitHeat>(input, output, variant.info.rule).ok());
  const double margin = variant.info.rule ? 300 * 0x1p-24 * 255 : 0;  // The bound at rate 8.
  CHECK(std::abs(output.grid(0, 0) - 199.595596F) <= margin);
  CHECK(std::abs(output.grid(256, 256) - 8.84356594F) <= margin);
  CHECK(std::abs(output.grid(100, 400) - 205.626465F) <= margin);
  if (!variant.info.rule) CHECK(std::abs(total_heat(output.grid) - 33832495) <= 1);
}

TEST_CASE("implicit-heat: both rules catch wrong solutions", "[implicit-heat]") {
  const std::optional<Rule> rule = GENERATE(std::optional<Rule>{}, std::optional{Rule::within_bound});
  const ImplicitHeat::Input input = diffusion_case({.size = "512x384"});
  const Algorithm contract = ImplicitHeat::contract();
  Checker checker(contract, input);
  const auto passes = [&](const Array<float>& grid) {
    return checker.check(ImplicitHeat::Output{grid}, rule).ok();
  };
  const auto changed = [](const Array<float>& grid, const auto& change) {
    std::vector<float> cells = grid.to_vector();
    change(cells);
    return Array<float>(grid.shape(), std::move(cells));
  };
  const auto shifted = [](std::vector<float>& cells) {
    std::ranges::copy(cells.begin() + 1, cells.end(), cells.begin());
  };
  const auto in_halves = [](std::vector<float>& cells) {
    std::ranges::transform(cells, cells.begin(), to_half_precision);
  };
  const auto one_wall = [](std::vector<float>& cells) { cells[100'000] = 0; };
  const auto one_bit = [](std::vector<float>& cells) { cells.back() = std::nextafter(cells.back(), 2.0F); };

  const Array<float> right = diffused(input);
  CHECK(passes(right));
  CHECK(passes(changed(right, one_bit)) == rule.has_value());
  CHECK_FALSE(passes(input.grid));
  CHECK_FALSE(passes(changed(right, in_halves)));
  CHECK_FALSE(passes(diffused({input.grid, {}})));
  CHECK_FALSE(passes(diffused({input.grid, changed(input.conductivity, shifted)})));
  CHECK_FALSE(passes(diffused({input.grid, changed(input.conductivity, one_wall)})));
  CHECK_FALSE(passes(diffused({input.grid, input.conductivity, 8.1F})));
}

TEST_CASE("implicit-heat: past the bound's reach another method is unchecked, not passed",
          "[implicit-heat]") {
  const ImplicitHeat::Input input = diffusion_case({.size = "9x9", .options = {{"rate", "1e7"}}});
  const Verdict verdict = check<ImplicitHeat>(input, {input.grid}, Rule::within_bound);
  CHECK_FALSE(verdict.ok());
  CHECK_FALSE(verdict.unchecked.empty());
}

TEST_CASE("implicit-heat: bad input is refused with its cause", "[implicit-heat]") {
  const auto check_refused = [](const ImplicitHeat::Input& input, const std::string& cause) {
    CHECK_THROWS_WITH(ImplicitHeat::contract().require_valid(input), contains(cause));
  };
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const Array<float> grid({2, 2}, {1, 2, 3, 4});
  check_refused({.grid = Array<float>({0, 3}, {})}, "empty");
  check_refused({.grid = Array<float>({1, 2}, {1, infinity})}, "inf is not a finite number");
  check_refused({.grid = Array<float>({1, 2}, {3e38F, 3e38F})}, "scale the grid down");
  check_refused({grid, Array<float>({1, 4}, {1, 1, 1, 1})}, "is 2x2, so --conductivity must be too, not 4x1");
  check_refused({grid, Array<float>({2, 2}, {1, 1, -0.5F, 1})}, "row 1: a conductivity may not be negative");
  check_refused({grid, Array<float>({2, 2}, {1, infinity, 1, 1})}, "conductivity, row 0");
  check_refused({grid, Array<float>({2, 2}, {1, 1e30F, 1, 1}), 1e8F}, "--rate times the conductivity");
  check_refused({.grid = grid, .rate = -1}, "--rate");
  check_refused({.grid = grid, .rate = infinity}, "--rate");
  check_refused({.grid = grid, .steps = -1}, "--steps");
}

}  // namespace
}  // namespace gpuduel

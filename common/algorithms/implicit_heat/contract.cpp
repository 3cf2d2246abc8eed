#include <gpuduel/algorithms/implicit_heat.hpp>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <vector>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/implicit_heat/lines.hpp"
#include "core/blank_array.hpp"
#include "core/capacity.hpp"
#include "core/host_memory.hpp"
#include "numerics/rounding.hpp"

namespace gpuduel {
namespace {

using Input = ImplicitHeat::Input;
using Output = ImplicitHeat::Output;

/// Below this, no sum of two links or of a line's values overflows, and no reciprocal is subnormal.
constexpr double largest_sum = 1e37;

/// (e + l + r) y - l y_before - r y_after = x, where r is `link` and l is that of the cell before.
struct Equation {
  float x = 0;
  float e = 1;
  float link = 0;
};

/// An odd cell in terms of its neighbours: y = t x + a y_before + b y_after.
struct Weights {
  float t;
  float a;
  float b;

  Weights(const Equation& before, const Equation& odd)
      : t(1 / ((odd.e + before.link) + odd.link)), a(before.link * t), b(odd.link * t) {}
};

/// Cyclic reduction: takes out the odd cells, solves for the even ones, and puts the odd ones back.
std::vector<float> solution_of(const std::vector<Equation>& cells) {
  const Index count = std::ssize(cells);
  if (count == 1) return {cells[0].x * (1 / cells[0].e)};

  std::vector<Equation> even(ceil_div(count, 2));
  for (Index i = 0; i < count; i += 2) even[i / 2] = cells[i];
  for (Index i = 1; i < count; i += 2) {
    const Equation& odd = cells[i];
    const Weights weights(cells[i - 1], odd);
    Equation& before = even[i / 2];
    before = {before.x + weights.a * odd.x, before.e + weights.a * odd.e, weights.a * odd.link};
    if (i + 1 == count) break;
    Equation& after = even[i / 2 + 1];
    after.x += weights.b * odd.x;
    after.e += weights.b * odd.e;
  }

  const std::vector<float> of_even = solution_of(even);
  std::vector<float> y(count);
  for (Index i = 0; i < count; i += 2) y[i] = of_even[i / 2];
  for (Index i = 1; i < count; i += 2) {
    const Weights weights(cells[i - 1], cells[i]);
    y[i] = (weights.t * cells[i].x + weights.a * y[i - 1]) + weights.b * (i + 1 < count ? y[i + 1] : 0);
  }
  return y;
}

Output reference(const Input& input) {
  const auto solve = [](std::vector<float>& values, const std::vector<float>& links) {
    std::vector<Equation> cells(values.size());
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = {.x = values[i], .link = links[i]};
    values = solution_of(cells);
  };
  return {.grid = {input.grid.shape(), implicit_heat::take_steps<float>(input, solve)}};
}

/// Thomas's method, with the pivots written as sums so that nothing cancels at any rate.
void solve_in_double(std::vector<double>& values, const std::vector<float>& links) {
  std::vector<double> shares(values.size());
  double e = 1;
  double inflow = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double pivot = e + links[i];
    values[i] = (values[i] + inflow) / pivot;
    shares[i] = links[i] / pivot;
    inflow = links[i] * values[i];
    e = 1 + shares[i] * e;
  }
  for (std::size_t i = values.size() - 1; i > 0; --i) values[i - 1] += shares[i - 1] * values[i];
}

struct Range {
  float least = 0;
  float greatest = 0;

  void include(Range more) { *this = {std::min(least, more.least), std::max(greatest, more.greatest)}; }
  double largest_size() const { return std::max(-least, greatest); }
};

/// With 0. Every upload is validated, so this uses all cores.
Range range_of(const Array<float>& values) {
  Range whole;
  std::mutex joining;
  parallel_for(values.size(), 4, [&](Index begin, Index end) {
    Range part;
    for (const float value : values.values().subspan(begin, end - begin)) part.include({value, value});
    const std::scoped_lock lock(joining);
    whole.include(part);
  });
  return whole;
}

/// No link is larger.
double link_limit(const Input& input, Range of_conductivity) {
  return double{input.rate} * (input.conductivity.size() == 0 ? 1 : of_conductivity.greatest);
}

/// For other methods than cyclic reduction. docs/algorithms/implicit_heat.md derives it.
double error_bound(const Input& input) {
  const double per_solve =
      (1 + 3 * link_limit(input, range_of(input.conductivity))) * 6 * unit_roundoff / (1 - 7 * unit_roundoff);
  if (per_solve >= 1) return no_bound;
  const double growth = std::expm1(-2 * std::log1p(-per_solve) * input.steps);
  return growth * (range_of(input.grid).largest_size() + smallest_normal / unit_roundoff);
}

Judge<ImplicitHeat> judge(const Input& input) {
  if (input.steps == 0) return {};
  require_host_memory(16 * static_cast<double>(input.grid.size()), "checking the solution");
  const Array<double> bounds(std::vector(input.grid.size(), error_bound(input)));
  const FloatMode links_as_on_the_gpus(Subnormals::flush);
  const Array<double> exact(input.grid.shape(), implicit_heat::take_steps<double>(input, solve_in_double));
  return [exact, bounds](const Output& output) {
    return compare_within("grid", exact, bounds.values(), output.grid);
  };
}

void validate_options(const Input& input) {
  if (input.steps < 0) throw InputError("--steps may not be negative");
  if (!std::isfinite(input.rate) || input.rate < 0)
    throw InputError("--rate must be finite and not negative");
}

void validate(const Input& input) {
  const Array<float>& grid = input.grid;
  const Array<float>& conductivity = input.conductivity;
  if (grid.size() == 0) throw InputError("the grid is empty");
  if (conductivity.size() > 0 && conductivity.shape() != grid.shape()) {
    throw InputError(fmt::format("the grid is {}x{}, so --conductivity must be too, not {}x{}",
                                 grid.columns(), grid.rows(), conductivity.columns(), conductivity.rows()));
  }
  if (!has_values(grid)) return;

  const Range of_conductivity = range_of(conductivity);
  if (of_conductivity.least < 0) {
    const float* const negative = std::ranges::find_if(conductivity, [](float value) { return value < 0; });
    throw RowError("conductivity", (negative - conductivity.begin()) / grid.columns(),
                   "a conductivity may not be negative, as " + to_text(*negative) + " is");
  }
  if (link_limit(input, of_conductivity) > largest_sum)
    throw InputError(fmt::format("--rate times the conductivity may be at most {:g}", largest_sum));
  const Index longest = std::max(grid.rows(), grid.columns());
  if (const double largest = range_of(grid).largest_size();
      largest * static_cast<double>(longest) > largest_sum) {
    throw InputError(fmt::format("a line of {} values as large as {:g} could overflow; scale the grid down",
                                 longest, largest));
  }
}

/// A generated conductivity varies, since ones would hide a link in the wrong place. Only `walls` has zeros,
/// which cut the lines into pieces that leave the upper levels nothing to do.
void generate(Input& input, Recipe recipe) {
  const bool has_walls = recipe.pattern == "walls";
  if (has_walls) recipe.pattern = "uniform";
  input.grid = generate_values(recipe, recipe.grid()).as<float>();
  recipe.pattern = "uniform";
  std::vector<float> conductivity = generate_values(recipe.next(), recipe.grid()).as<float>().to_vector();
  for (float& value : conductivity) value = has_walls && value < 0.125F ? 0 : 0.5F + value / 2;
  input.conductivity = {recipe.grid(), std::move(conductivity)};
}

std::vector<std::string> patterns() {
  std::vector<std::string> names = value_patterns();
  std::ranges::replace(names, std::string("special"), std::string("walls"));
  return names;
}

/// Thomas's method needs the fewest operations: 11 for a cell in each direction, with its link.
Work work(const Input& input) {
  const auto cells = static_cast<double>(input.grid.size());
  return {.bytes_read = 4 * (cells + static_cast<double>(input.conductivity.size())),
          .bytes_written = 4 * cells,
          .operations = 22 * cells * input.steps,
          .reference_bytes = 4 * cells};
}

Picture picture(const Input& input, const Output& output) {
  Picture drawn = colour_map(output.grid);
  drawn.annotations.title = fmt::format("step {} at rate {:g}", input.steps, input.rate);
  if (drawn.annotations.colour_bar) drawn.annotations.colour_bar->name = "temperature";
  return drawn;
}

TestPlan test_plan() {
  // Heat reaches about the root of the rate in cells, so only a huge one gives the top levels any effect.
  const Settings far{{"rate", "1e9"}};
  return {.sizes = edge_grids(),
          .options = {{}, far, {{"rate", "0.3"}, {"steps", "3"}}},
          .cases = {{.size = "5x7", .options = {{"steps", "0"}}},
                    {.size = "33x31", .options = {{"rate", "0"}}},
                    {.size = "67x35", .pattern = "signed", .options = {{"rate", "1e37"}}},
                    {.size = "4096x3", .pattern = "sorted", .options = far},
                    {.size = "8209x5", .pattern = "sorted", .options = far},
                    {.size = "3x8209", .pattern = "signed", .options = {{"rate", "20000"}, {"steps", "2"}}},
                    {.size = "17x4113", .pattern = "sorted", .options = far}},
          .large_cases = {{.size = "4099x4097", .pattern = "walls"},
                          {.size = "16384x1031", .pattern = "signed", .options = {{"rate", "20000"}}},
                          {.size = "1031x16384", .pattern = "sorted", .options = far}}};
}

}  // namespace

Array<float> ImplicitHeat::Input::conductivity_or_ones() const {
  if (conductivity.size() > 0) return conductivity;
  require_host_memory(4 * static_cast<double>(grid.size()), "a conductivity for each cell");
  const BlankArray blank(ElementType::f32, grid.shape());
  const std::span<float> ones = blank.values<float>();
  parallel_for(grid.size(), 1,
               [&](Index begin, Index end) { std::ranges::fill(ones.subspan(begin, end - begin), 1.0F); });
  return blank.filled().as<float>();
}

Algorithm ImplicitHeat::contract() {
  return define<ImplicitHeat>(
      {.summary = "Heat diffusion that is stable at any rate, by tridiagonal solves",
       .size_help = "WxH, or N for a square",
       .inputs = {input("grid", &Input::grid, {.form = Form::grid, .finite = true}),
                  input("conductivity", &Input::conductivity,
                        {.form = Form::grid,
                         .finite = true,
                         .option_help = "A grid of the same size, not negative; else ones"})},
       .options = {option("rate", &Input::rate, "Diffusion rate of a step, where the conductivity is 1"),
                   option("steps", &Input::steps, "Time steps")},
       .outputs = {output("grid", &Output::grid)},
       .patterns = patterns(),
       .presets = {.quick = {.size = "128x96"},
                   .full = {.size = "4096x4096"},
                   .headline = Case{.size = "4096x4096"},
                   .headline_variants = {"gl/textbook", "gl/tuned", "cuda/tuned", "peer/cusparse"}},
       .tests = test_plan()},
      {.shapes = [](const Recipe& recipe) { return std::vector{recipe.grid(), recipe.grid()}; },
       .generate = generate,
       .validate = validate,
       .reference = reference,
       .work = work,
       .judge = judge,
       .picture = picture,
       .validate_options = validate_options});
}

void add_implicit_heat(Registry& registry) { registry.add(ImplicitHeat::contract()); }

}  // namespace gpuduel

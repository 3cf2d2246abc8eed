#include <gpuduel/algorithms/heat.hpp>

#include <algorithm>
#include <cmath>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

namespace gpuduel {
namespace {

using Input = Heat::Input;
using Output = Heat::Output;
using Boundary = Heat::Boundary;

/// The row or column that stands in for `index`, which may lie one past either end.
Index neighbour(Index index, Index size, Boundary boundary) {
  return boundary == Boundary::periodic ? (index + size) % size : std::clamp<Index>(index, 0, size - 1);
}

void step_row(const Input& input, const float* from, float* to, Index y) {
  const Index width = input.grid.columns();
  const Index height = input.grid.rows();
  const float* const north = from + neighbour(y - 1, height, input.boundary) * width;
  const float* const south = from + neighbour(y + 1, height, input.boundary) * width;
  const float* const here = from + y * width;
  float* const next = to + y * width;

  const auto step_cell = [&, ax = input.ax, ay = input.ay](Index x, Index west, Index east) {
    const float dx = (here[east] + here[west]) - 2 * here[x];
    const float dy = (south[x] + north[x]) - 2 * here[x];
    next[x] = (here[x] + ax * dx) + ay * dy;
  };
  for (Index x = 1; x < width - 1; ++x) step_cell(x, x - 1, x + 1);
  for (const Index x : {Index{0}, width - 1}) {
    step_cell(x, neighbour(x - 1, width, input.boundary), neighbour(x + 1, width, input.boundary));
    if (input.boundary == Boundary::fixed) next[x] = here[x];
  }
  if (input.boundary == Boundary::fixed && (y == 0 || y == height - 1)) std::copy_n(here, width, next);
}

Output reference(const Input& input) {
  std::vector<float> from = input.grid.to_vector();
  std::vector<float> to(from.size());
  for (int step = 0; step < input.steps; ++step) {
    parallel_for(input.grid.rows(), 2 * input.grid.columns(), [&](Index begin, Index end) {
      for (Index y = begin; y < end; ++y) step_row(input, from.data(), to.data(), y);
    });
    from.swap(to);
  }
  return {.grid = {input.grid.shape(), std::move(from)}};
}

Array<float> rows_of(const Array<float>& grid, Index first, Index count) {
  const float* const begin = grid.begin() + first * grid.columns();
  return {{count, grid.columns()}, {begin, begin + count * grid.columns()}};
}

/// Heat moves one row a step, so the middle rows depend only on a band around them.
Verdict check_middle_rows(const Input& input, const Output& output) {
  constexpr Index rows = 16;
  const Index band_rows = rows + 2 * Index{input.steps};
  if (band_rows >= input.grid.rows() || output.grid.shape() != input.grid.shape()) {
    return compare_identical("grid", reference(input).grid, output.grid);
  }
  const Index top = (input.grid.rows() - band_rows) / 2;
  Input band = input;
  band.grid = rows_of(input.grid, top, band_rows);
  Verdict verdict = compare_identical("grid", rows_of(reference(band).grid, input.steps, rows),
                                      rows_of(output.grid, top + input.steps, rows));
  if (verdict.mismatch) verdict.mismatch->position.front() += top + input.steps;
  return verdict;
}

void validate(const Input& input) {
  if (input.grid.size() == 0) throw InputError("the grid is empty");
  if (input.steps < 0) throw InputError("--steps may not be negative");
  if (!std::isfinite(input.ax) || !std::isfinite(input.ay)) throw InputError("--ax and --ay must be finite");
  if (!input.allow_unstable && (input.ax + input.ay > 0.5F || input.ax < 0 || input.ay < 0)) {
    throw InputError(
        "heat is unstable unless --ax and --ay are at least 0 and add up to at most 0.5; "
        "--allow-unstable runs it anyway");
  }
}

Work work(const Input& input) {
  const auto cells = static_cast<double>(input.grid.size());
  return {.bytes_read = 4 * cells,
          .bytes_written = 4 * cells,
          .operations = 9 * cells * input.steps,
          .reference_bytes = 4 * cells};
}

TestPlan test_plan() {
  return {.sizes = edge_grids(),
          .options = {{{"steps", "5"}},
                      {{"steps", "17"}, {"boundary", "periodic"}, {"ax", "0.1"}, {"ay", "0.35"}},
                      {{"steps", "18"}, {"boundary", "fixed"}, {"ax", "0.3"}},
                      {{"steps", "1"}, {"ax", "0.9"}, {"allow-unstable", "true"}},
                      {{"steps", "0"}}},
          // Long enough to use up the margins of the tuned variants, and wider than their strips.
          .cases = {{.size = "499x37", .options = {{"steps", "41"}}},
                    {.size = "37x250", .options = {{"steps", "41"}, {"boundary", "periodic"}}},
                    {.size = "491x30", .options = {{"steps", "41"}, {"boundary", "fixed"}}},
                    {.size = "981x19", .options = {{"steps", "17"}, {"boundary", "periodic"}}},
                    {.size = "259x261", .options = {{"steps", "35"}, {"boundary", "periodic"}}},
                    {.size = "3x16384", .options = {{"steps", "13"}}}},
          .large_cases = {{.size = "4099x4097", .options = {{"steps", "29"}}},
                          {.size = "16384x1031", .options = {{"steps", "29"}, {"boundary", "periodic"}}},
                          {.size = "1031x16384", .options = {{"steps", "29"}, {"boundary", "fixed"}}}}};
}

}  // namespace

Algorithm Heat::contract() {
  return define<Heat>({.summary = "Heat diffusion on a grid, by the five-point stencil",
                       .size_help = "WxH, or N for a square",
                       .inputs = {input("grid", &Input::grid, {.form = Form::grid})},
                       .options = {option("steps", &Input::steps, "Time steps"),
                                   option("ax", &Input::ax, "Diffusion rate along a row"),
                                   option("ay", &Input::ay, "Diffusion rate along a column"),
                                   choice("boundary", &Input::boundary, {"insulated", "fixed", "periodic"},
                                          "What the edges do"),
                                   option("allow-unstable", &Input::allow_unstable,
                                          "Accept rates at which values grow without bound")},
                       .outputs = {output("grid", &Output::grid)},
                       .presets = {.quick = {.size = "128x96"},
                                   .full = {.size = "4096x4096"},
                                   .headline = Case{.size = "8192x8192", .options = {{"steps", "256"}}},
                                   .headline_variants = {"gl/textbook", "gl/tuned", "cuda/tuned"}},
                       .tests = test_plan()},
                      {.shapes = one_grid,
                       .validate = validate,
                       .reference = reference,
                       .work = work,
                       .check_part = check_middle_rows});
}

void add_heat(Registry& registry) { registry.add(Heat::contract()); }

}  // namespace gpuduel

#include <gpuduel/algorithms/envelope.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/check.hpp>
#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/envelope/functions.hpp"
#include "core/count_and_noun.hpp"
#include "geometry/frame.hpp"

namespace gpuduel {
namespace {

using Input = Envelope::Input;
using Output = Envelope::Output;
using Side = Envelope::Side;

/// `values` has space for one value of each function.
float value_of_cell(const Input& input, const PlacedFunctions& placed, Index cell,
                    std::vector<float>& values) {
  const float x = placed.xs[cell % input.grid.width];
  const float y = placed.ys[cell / input.grid.width];
  const bool is_distance = input.family == Envelope::Family::distance;
  const float* function = placed.functions.begin();
  for (float& value : values) {
    if (is_distance) {
      value = (x - function[0]) * (x - function[0]) + (y - function[1]) * (y - function[1]);
    } else {
      value = (function[0] * x + function[1] * y) + function[2];
    }
    function += is_distance ? 2 : 4;
  }

  const auto shown = [&](float value) { return is_distance ? std::sqrt(value) * placed.unscale : value; };
  if (input.side == Side::level) {
    const auto kth = values.begin() + rank_of(input) - 1;
    std::ranges::nth_element(values, kth);
    return shown(*kth);
  }
  const float lower = input.side == Side::upper ? 0 : shown(std::ranges::min(values));
  return input.side == Side::lower ? lower : shown(std::ranges::max(values)) - lower;
}

/// Computes every `stride`-th cell of `field`, counted from the last, and the extremes of it all.
Output fill(const Input& input, std::vector<float> field, Index stride) {
  const PlacedFunctions placed(input);
  parallel_for(ceil_div(std::ssize(field), stride), input.functions.rows(), [&](Index begin, Index end) {
    std::vector<float> values(input.functions.rows());
    for (Index step = begin; step < end; ++step) {
      const Index cell = std::ssize(field) - 1 - step * stride;
      field[cell] = value_of_cell(input, placed, cell, values);
    }
  });
  const Index argmin = std::ranges::min_element(field) - field.begin();
  const Index argmax = std::ranges::max_element(field) - field.begin();
  const Array<float> grid(input.grid.shape(), std::move(field));
  return {.field = grid, .min = grid[argmin], .max = grid[argmax], .argmin = argmin, .argmax = argmax};
}

Output reference(const Input& input) {
  return fill(input, std::vector<float>(element_count(input.grid.shape())), 1);
}

Verdict check_some_cells(const Input& input, const Output& output) {
  if (output.field.shape() != input.grid.shape()) {
    return {.mismatch = Mismatch{.output = "field", .expected = to_text(input.grid), .got = "another size"}};
  }
  // The output's extremes are its headline, so their cells are always among those computed again.
  std::vector<float> field = output.field.to_vector();
  const PlacedFunctions placed(input);
  std::vector<float> values(input.functions.rows());
  for (const Index cell : {output.argmin, output.argmax}) {
    if (cell >= 0 && cell < std::ssize(field)) field[cell] = value_of_cell(input, placed, cell, values);
  }
  const Output expected = fill(input, std::move(field), output.field.size() / 4099 + 1);
  return compare_outputs(Envelope::contract(), expected, output);
}

void validate_options(const Input& input) {
  if (input.k && input.side != Side::level) throw InputError("--k goes with --side level");
  if (input.k.value_or(1) < 1) throw InputError("--k must be at least 1");
  require_valid_grid(input.grid, input.bounds);
}

void validate_planes(const Input& input) {
  // Then no value overflows, and neither does the difference of two.
  constexpr double greatest = 1e38;
  const Bounds bounds = bounds_of(input);
  const double reach[] = {std::max(-bounds.x0, bounds.x1), std::max(-bounds.y0, bounds.y1), 1};
  if (std::max(reach[0], reach[1]) > greatest)
    throw InputError("--bounds must lie within 1e38, to fit a float");
  for (Index row = 0; row < input.functions.rows(); ++row) {
    double size = 0;
    for (Index column = 0; column < input.functions.columns(); ++column)
      size += std::abs(input.functions(row, column)) * std::max(reach[column], 1.0);
    if (size > greatest)
      throw RowError("functions", row, "this plane reaches past 1e38, too far for a float; rescale it");
  }
}

void require_count(const Input& input, Index count) {
  if (count == 0) throw InputError("there are no functions");
  if (input.k.value_or(1) > count)
    throw InputError(fmt::format("--k must be from 1 to {}, the number of functions", count));
}

void validate(const Input& input) {
  const Index columns = input.functions.columns();
  require_count(input, columns == 0 ? 0 : input.functions.rows());
  if (input.family == Envelope::Family::distance) {
    if (columns != 2)
      throw InputError(
          fmt::format("--family distance needs 2 columns (x, y), not {}; --columns chooses them", columns));
    require_placeable(input.functions, input.grid, input.bounds);
  } else {
    if (columns != 2 && columns != 3)
      throw InputError(fmt::format(
          "--family plane needs 3 columns (a, b, c) or 2, not {}; --columns chooses them", columns));
    validate_planes(input);
  }
}

void generate(Input& input, const Recipe& recipe) {
  require_count(input, recipe.length());
  input.functions = generate_points(recipe, recipe.length(), input.family == Envelope::Family::plane ? 3 : 2);
}

/// The least is one value for each cell: culling spares the rest.
Work work(const Input& input) {
  const auto cells = static_cast<double>(element_count(input.grid.shape()));
  const double operations = 5 * cells * static_cast<double>(input.functions.rows());
  return {.bytes_read = 4 * static_cast<double>(input.functions.size()),
          .bytes_written = 4 * cells,
          .operations = 5 * cells,
          .reference_operations = (input.side == Side::level ? 5 : 1) * operations};
}

Picture picture(const Input& input, const Output& output) {
  Picture field = colour_map(output.field);
  field.flip_vertically();
  const Bounds bounds = bounds_of(input);
  const bool are_distances = input.family == Envelope::Family::distance;
  const Index count = input.functions.rows();
  const std::array<std::string, 4> sides{"Lower envelope", "Upper envelope", "Extent",
                                         fmt::format("Level {}", input.k.value_or(ceil_div(count, 2)))};
  Annotations& annotations = field.annotations;
  annotations.title = fmt::format("{} of {}", sides.at(static_cast<std::size_t>(input.side)),
                                  count_and_noun(count, are_distances ? "distance" : "plane"));
  annotations.panels = {{{"x", bounds.x0, bounds.x1}, {"y", bounds.y0, bounds.y1}}};
  if (are_distances) {
    constexpr Colour white{.red = 255, .green = 255, .blue = 255};
    draw_points(input.functions, bounds, field, white);
    annotations.panels = {panel_of(bounds)};
    annotations.legend = {{white, "the points"}};
  }

  // Only the figure has these: in a PNG they would hide cells.
  const auto mark_cell = [&](Index cell, const char* name, float value, Colour colour) {
    const Index row = cell / input.grid.width;
    const Index column = cell % input.grid.width;
    annotations.marks.push_back({.points = {{column + 0.5, field.height() - 0.5 - row}},
                                 .radius = field.width() / 100.0,
                                 .colour = colour});
    annotations.legend.push_back({colour, fmt::format("{}: {:.6g}", name, value)});
  };
  mark_cell(output.argmin, "least", output.min, {.red = 230, .green = 30, .blue = 30});
  mark_cell(output.argmax, "greatest", output.max, Colour{});
  return field;
}

TestPlan test_plan() {
  const auto on = [](const char* grid, const char* family, const char* side, Settings more = {}) {
    more.insert({{"grid", grid}, {"family", family}, {"side", side}});
    return more;
  };
  return {
      .sizes = {"1", "2", "3", "8", "31", "33", "65"},
      .options = {on("33x31", "distance", "lower"), on("1x1", "distance", "upper"),
                  on("67x1", "distance", "extent"), on("9x7", "distance", "level"),
                  // Cell centres midway between lattice points, where distances tie.
                  on("9x9", "distance", "level", {{"bounds", "0,0,9,9"}}), on("3x130", "plane", "lower"),
                  on("5x7", "plane", "upper", {{"bounds", "-1e3,2,7,1e4"}}), on("16x16", "plane", "extent"),
                  on("5x5", "plane", "level"), on("7x3", "plane", "level", {{"k", "1"}})},
      .cases = {{.size = "3", .options = on("521x509", "distance", "level", {{"k", "3"}})},
                {.size = "5", .options = on("16385x17", "plane", "extent")},
                // Too many functions, on too few cells, for the tuned variants to cull.
                {.size = "257",
                 .pattern = "lattice",
                 .options = on("9x9", "distance", "level", {{"bounds", "0,0,9,9"}})},
                {.size = "700", .options = on("5x3", "plane", "level", {{"k", "9"}})},
                {.size = "16411",
                 .pattern = "cocircular",
                 .options = on("3x2", "distance", "level", {{"k", "2"}})},
                {.size = "70001", .options = on("3x2", "distance", "extent")}},
      .large_cases = {
          {.size = "7", .options = on("4099x4097", "plane", "level")},
          {.size = "97", .pattern = "clustered", .options = on("257x255", "distance", "level")},
          {.size = "70001", .options = on("67x65", "plane", "extent")},
          // Enough for the tuned variants to cull.
          {.size = "4099", .pattern = "clustered", .options = on("521x515", "distance", "extent")},
          {.size = "257", .options = on("521x515", "plane", "level", {{"k", "9"}})}}};
}

}  // namespace

Algorithm Envelope::contract() {
  return define<Envelope>(
      {.summary = "The lowest, highest or k-th of n functions in each cell of a grid",
       .size_help = "N: the number of functions",
       .inputs = {input("functions", &Input::functions, {.form = Form::table, .finite = true})},
       .options =
           {choice("family", &Input::family, {"distance", "plane"},
                   "Rows are points (x, y), or planes (a, b, c)"),
            choice("side", &Input::side, {"lower", "upper", "extent", "level"},
                   "The least value, the greatest, their difference, or the k-th smallest"),
            option("k", &Input::k, "Which level, from 1; else the median"),
            option("grid", &Input::grid, "Cells, as WxH"),
            option("bounds", &Input::bounds,
                   "X0,Y0,X1,Y1 that the grid covers; else the points' box and 5%, or for planes -1,-1,1,1")},
       .outputs = {output("field", &Output::field, {.y_upwards = true}), output("min", &Output::min),
                   output("max", &Output::max), output("argmin", &Output::argmin),
                   output("argmax", &Output::argmax),
                   output("passes", &Output::passes, {.diagnostic = true})},
       .patterns = point_patterns(),
       .presets = {.quick = {.size = "32", .options = {{"grid", "96x96"}}},
                   .full = {.size = "1024", .options = {{"grid", "1024x1024"}, {"side", "extent"}}}},
       .tests = test_plan()},
      {.generate = generate,
       .validate = validate,
       .reference = reference,
       .work = work,
       .check_part = check_some_cells,
       .picture = picture,
       .validate_options = validate_options});
}

void add_envelope(Registry& registry) { registry.add(Envelope::contract()); }

}  // namespace gpuduel

#include <gpuduel/algorithms/voronoi.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "core/count_and_noun.hpp"
#include "geometry/frame.hpp"

namespace gpuduel {
namespace {

using Input = Voronoi::Input;
using Output = Voronoi::Output;

void label_row(const PlacedGrid& placed, Index row, std::int32_t* labels, float* distance) {
  const Index width = placed.xs.size();
  const float* const xs = placed.xs.begin();
  std::fill_n(distance, width, std::numeric_limits<float>::infinity());
  for (Index site = 0; site < placed.points.size() / 2; ++site) {
    const float site_x = placed.points[2 * site];
    const float dy = placed.ys[row] - placed.points[2 * site + 1];
    for (Index column = 0; column < width; ++column) {
      const float dx = xs[column] - site_x;
      const float squared = dx * dx + dy * dy;
      if (squared < distance[column]) {
        distance[column] = squared;
        labels[column] = static_cast<std::int32_t>(site);
      }
    }
  }
  for (Index column = 0; column < width; ++column)
    distance[column] = std::sqrt(distance[column]) * placed.unscale;
}

Output reference(const Input& input) {
  const PlacedGrid placed(input.points, input.grid, input.bounds);
  const Index width = input.grid.width;
  std::vector<std::int32_t> labels(element_count(input.grid.shape()));
  std::vector<float> distance(labels.size());
  parallel_for(input.grid.height, width * input.points.rows(), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row)
      label_row(placed, row, &labels[row * width], &distance[row * width]);
  });
  return {.labels = {input.grid.shape(), std::move(labels)},
          .distance = {input.grid.shape(), std::move(distance)}};
}

Verdict check_some_rows(const Input& input, const Output& output) {
  const Shape shape = input.grid.shape();
  if (output.labels.shape() != shape || output.distance.shape() != shape) {
    return {.mismatch = Mismatch{
                .output = "labels and distance", .expected = to_text(input.grid), .got = "another size"}};
  }
  // The output with about sixteen of its rows computed again.
  const PlacedGrid placed(input.points, input.grid, input.bounds);
  std::vector<std::int32_t> labels = output.labels.to_vector();
  std::vector<float> distance = output.distance.to_vector();
  for (Index row = input.grid.height - 1; row >= 0; row -= input.grid.height / 16 + 1) {
    label_row(placed, row, &labels[row * input.grid.width], &distance[row * input.grid.width]);
  }
  const Verdict verdict = compare_identical("labels", AnyArray(shape, std::move(labels)), output.labels);
  return verdict.ok() ? compare_identical("distance", AnyArray(shape, std::move(distance)), output.distance)
                      : verdict;
}

void validate_options(const Input& input) { require_valid_grid(input.grid, input.bounds); }
void validate(const Input& input) { require_placeable(input.points, input.grid, input.bounds); }

/// The least is one distance for each cell: culling spares the rest.
Work work(const Input& input) {
  const auto cells = static_cast<double>(element_count(input.grid.shape()));
  const auto sites = static_cast<double>(input.points.rows());
  return {.bytes_read = 8 * sites,
          .bytes_written = 8 * cells,
          .operations = 7 * cells,
          .reference_operations = 6 * cells * sites};
}

Picture picture(const Input& input, const Output& output) {
  Picture cells(static_cast<int>(input.grid.width), static_cast<int>(input.grid.height));
  for (int y = 0; y < cells.height(); ++y) {
    for (int x = 0; x < cells.width(); ++x) cells.set(x, y, label_colour(output.labels(y, x)));
  }
  cells.flip_vertically();

  const Bounds bounds = bounds_for(input.points, input.bounds);
  draw_points(input.points, bounds, cells, Colour{});
  cells.annotations = {.title = "Voronoi diagram of " + count_and_noun(input.points.rows(), "site"),
                       .panels = {panel_of(bounds)},
                       .legend = {{Colour{}, "site"},
                                  {label_colour(0), "each colour: the cells nearest to one site",
                                   Annotations::LegendEntry::Symbol::area}}};
  return cells;
}

TestPlan test_plan() {
  const auto on = [](const char* grid) { return Settings{{"grid", grid}}; };
  return {
      .sizes = {"1", "2", "3", "31", "32", "33", "127", "128", "129", "257", "1025"},
      .options = {on("33x31"),
                  on("1x1"),
                  on("67x1"),
                  on("3x130"),
                  // Cell centres midway between lattice points, where sites tie; then a window on a corner.
                  {{"grid", "36x18"}, {"bounds", "-0.125,-0.25,8.875,8.75"}},
                  {{"grid", "65x40"}, {"bounds", "0.9,0.9,1.1,0.95"}}},
      .cases = {{.size = "40", .options = on("257x131")},
                {.size = "9", .options = on("16384x2")},
                // Several wide tiles in both directions, and several narrow ones.
                {.size = "300", .options = on("270x19")},
                {.size = "300", .pattern = "clustered", .options = on("19x270")},
                {.size = "16411", .pattern = "cocircular", .options = on("34x3")},
                {.size = "32771", .options = on("5x7")},
                {.size = "70001", .pattern = "duplicates", .options = on("3x2")}},
      .large_cases = {{.size = "97", .options = on("4099x4097")},
                      {.size = "70001", .pattern = "clustered", .options = on("257x255")}}};
}

}  // namespace

Algorithm Voronoi::contract() {
  return define<Voronoi>(
      {.summary = "The nearest point to each cell of a grid, and its distance",
       .size_help = "N: the number of points",
       .inputs = {input("points", &Input::points, {.form = Form::table, .columns = 2, .finite = true})},
       .options = {option("grid", &Input::grid, "Cells, as WxH"),
                   option("bounds", &Input::bounds,
                          "X0,Y0,X1,Y1 that the grid covers; else the points' box and 5%")},
       .outputs = {output("labels", &Output::labels, {.y_upwards = true}),
                   output("distance", &Output::distance, {.y_upwards = true})},
       .patterns = point_patterns(),
       .presets = {.quick = {.size = "32"},
                   .full = {.size = "1024", .options = {{"grid", "1024x1024"}}},
                   .headline = Case{.size = "4096", .options = {{"grid", "2048x2048"}}},
                   .headline_variants = {"gl/textbook", "gl/tuned", "cuda/tuned"}},
       .tests = test_plan()},
      {.generate = [](Input& input,
                      const Recipe& recipe) { input.points = generate_points(recipe, recipe.length()); },
       .validate = validate,
       .reference = reference,
       .work = work,
       .check_part = check_some_rows,
       .picture = picture,
       .validate_options = validate_options});
}

void add_voronoi(Registry& registry) { registry.add(Voronoi::contract()); }

}  // namespace gpuduel

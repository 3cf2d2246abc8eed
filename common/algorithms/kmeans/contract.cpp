#include <gpuduel/algorithms/kmeans.hpp>

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/kmeans/clustering.hpp"
#include "algorithms/kmeans/reference.hpp"
#include "algorithms/kmeans/summary.hpp"
#include "core/column_ranges.hpp"
#include "core/count_and_noun.hpp"
#include "core/host_memory.hpp"

namespace gpuduel {
namespace {

using Input = KMeans::Input;
using Output = KMeans::Output;

constexpr const char* given_pattern = "given-centres";

/// The inertia is a double, in the squares of the input's units.
void require_squarable(const Input& input) {
  double spread = 0;
  for (const Array<double>* table : {&input.points, &input.init}) {
    const std::vector<ColumnRange> ranges = column_ranges(*table);
    for (Index column = 0; column < std::ssize(ranges); ++column)
      spread = std::max(spread, ranges[column].reach_from(input.points(0, column)));
  }
  if (spread > 1e140 || (spread > 0 && spread < 1e-140))
    throw InputError(fmt::format("coordinates {:g} apart cannot be squared; rescale them", spread));
}

void require_sizes(Index points, Index columns, int k) {
  if (points == 0 || columns == 0) throw InputError("there are no points to cluster");
  if (columns > 128) throw InputError(fmt::format("points may have up to 128 columns, not {}", columns));
  if (k > points)
    throw InputError(fmt::format("{} clusters are more than the {}; choose a smaller --k", k,
                                 count_and_noun(points, "point")));
}

void validate_options(const Input& input) {
  if (input.k.value_or(1) < 1) throw InputError("--k must be at least 1");
  if (input.iterations < 0) throw InputError("--iterations must not be negative");
  if (input.restarts < 1 || input.restarts > 1'000'000)
    throw InputError(fmt::format("--restarts must be 1 to 1000000, not {}", input.restarts));
}

void validate(const Input& input) {
  const Index columns = input.points.columns();
  require_sizes(input.points.rows(), columns, input.k.value_or(1));
  if (input.init.size() > 0 && input.init.columns() != columns) {
    throw InputError(fmt::format("--init has {}, but the points have {}",
                                 count_and_noun(input.init.columns(), "column"), columns));
  }
  const int k = ClusterLayout(input).k;
  if (input.k.value_or(k) != k)
    throw InputError(fmt::format("--k is {}, but --init has {}", *input.k, count_and_noun(k, "row")));
  require_sizes(input.points.rows(), columns, k);
  require_squarable(input);
}

void generate(Input& input, const Recipe& recipe) {
  if (recipe.size.size() > 2) throw InputError("the size of kmeans is N, or NxD for D columns");
  const Index columns = recipe.size.size() == 2 ? recipe.size[1] : 2;
  require_sizes(recipe.size[0], columns, input.k.value_or(1));
  // With the labels, and the floats that every variant makes of the points.
  const Index values = element_count({recipe.size[0], columns});
  require_host_memory(static_cast<double>(12 * values + 4 * recipe.size[0]), "kmeans at this size");
  Recipe shape = recipe;
  if (recipe.pattern == given_pattern) {
    shape.pattern = "uniform";
    input.init = generate_points(shape.next(), std::max(input.k.value_or(8), 0), columns);
  }
  input.points = generate_points(shape, recipe.size[0], columns);
}

/// Only the run itself tells how many steps it needs, so this counts ten at most.
Work work(const Input& input) {
  const ClusterLayout layout(input);
  const double passes = layout.restarts * (std::min(input.iterations, 10) + 1.0);
  const auto values = static_cast<double>(input.points.size());
  return {.bytes_read = 4 * values * passes,
          .bytes_written = 4 * static_cast<double>(layout.points),
          .operations = 2 * values * layout.k * passes,
          .reference_bytes = 4 * values + 20 * static_cast<double>(layout.points)};
}

Settings options(int k, int iterations, int restarts) {
  return {{"k", to_text(k)}, {"iterations", to_text(iterations)}, {"restarts", to_text(restarts)}};
}

TestPlan test_plan() {
  return {.sizes = {"17x1", "33x2", "127x3", "129x5", "257x16", "515x17", "1031x2"},
          .options = {options(5, 30, 3), options(1, 3, 2), options(17, 6, 2), options(8, 0, 1)},
          .cases = {{.size = "1x1", .options = options(1, 5, 2)},
                    {.size = "16411x3", .pattern = "clustered", .options = options(3, 4, 2)},
                    {.size = "70001x1", .options = options(2, 2, 1)},
                    // More restarts than one batch holds, and more centres than one pass or one block does.
                    {.size = "9x2", .options = options(3, 5, 1025)},
                    {.size = "301x128", .pattern = given_pattern, .options = options(263, 2, 1)},
                    {.size = "310x15", .pattern = given_pattern, .options = options(300, 2, 1)},
                    // Enough columns and centres for the tensor cores.
                    {.size = "261x47", .pattern = "clustered", .options = options(90, 9, 2)},
                    {.size = "4500x64", .pattern = given_pattern, .options = options(2, 3, 1)}},
          .large_cases = {{.size = "16777259x1", .options = options(2, 1, 1)},
                          {.size = "262147x7", .pattern = "clustered", .options = options(17, 8, 4)},
                          {.size = "150001x77", .pattern = "clustered", .options = options(65, 5, 2)},
                          {.size = "9001x100", .pattern = given_pattern, .options = options(3001, 2, 1)}}};
}

std::vector<std::string> patterns() {
  std::vector<std::string> names = point_patterns();
  names.emplace_back(given_pattern);
  return names;
}

}  // namespace

Algorithm KMeans::contract() {
  const Settings ten_steps{{"k", "64"}, {"iterations", "10"}};
  return define<KMeans>(
      {.summary = "Clusters points by Lloyd's algorithm, from k-means++ starts",
       .size_help = "N or NxD: the number of points, and of their columns (else 2)",
       .inputs = {input("points", &Input::points, {.form = Form::table, .finite = true}),
                  input("init", &Input::init,
                        {.form = Form::table,
                         .finite = true,
                         .option_help = "A table of centres to start from, once"})},
       .options = {option("k", &Input::k, "Clusters; else the rows of --init, or 8"),
                   option("iterations", &Input::iterations, "The most times that the centres move"),
                   option("restarts", &Input::restarts, "Starts to try; the first best one wins"),
                   option("seed", &Input::seed, "Of the starts")},
       .outputs = {output("labels", &Output::labels), output("centres", &Output::centres),
                   output("inertia", &Output::inertia), output("iterations", &Output::iterations)},
       .patterns = patterns(),
       .presets = {.quick = {.size = "1024x2", .pattern = "clustered", .options = options(8, 30, 2)},
                   .full = {.size = "262144x16", .pattern = given_pattern, .options = ten_steps},
                   .headline = Case{.size = "4194304x16", .pattern = given_pattern, .options = ten_steps},
                   .headline_variants = {"cuda/tuned"}},
       .tests = test_plan()},
      {.generate = generate,
       .validate = validate,
       .reference = cluster_on_cpu,
       .work = work,
       .size_text =
           [](const Input& input) {
             return fmt::format("{}x{}", input.points.rows(), input.points.columns());
           },
       .picture = draw_clusters,
       .summarise = summarise_clusters,
       .warnings = warn_about_clusters,
       .validate_options = validate_options});
}

void add_kmeans(Registry& registry) { registry.add(KMeans::contract()); }

}  // namespace gpuduel

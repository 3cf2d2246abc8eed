#include <gpuduel/algorithms/kmeans.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/kmeans/clustering.hpp"
#include "core/host_memory.hpp"
#include "geometry/frame.hpp"
#include "numerics/philox.hpp"

namespace gpuduel {
namespace {

using Input = KMeans::Input;
using Output = KMeans::Output;

constexpr const char* given_pattern = "given-centres";

/// Adds the weights by reduce's tree. Each sum keeps one of its halves' points, in proportion to their
/// weights, so the root holds the total and a point drawn by weight. A level needs only one random number.
std::pair<float, Index> tournament(std::vector<float> weights, std::uint64_t seed, std::uint32_t restart,
                                   std::uint32_t centre) {
  std::vector<Index> winners(weights.size());
  std::iota(winners.begin(), winners.end(), 0);
  std::uint32_t level = 0;
  for (Index count = std::ssize(weights); count > 1; count = ceil_div(count, 2), ++level) {
    const float fraction = fraction_of(philox({level / 4, centre, restart, 0}, seed)[level % 4]);
    for (Index left = 0; left < count; left += 2) {
      const float right = left + 1 < count ? weights[left + 1] : 0;
      weights[left / 2] = weights[left] + right;
      winners[left / 2] = winners[fraction * weights[left / 2] < right ? left + 1 : left];
    }
  }
  return {weights[0], winners[0]};
}

/// One restart of the reference.
struct Lloyd {
  Lloyd(const ClusterLayout& sizes, const ConditionedPoints& conditioned)
      : layout(sizes),
        data(conditioned),
        centres(data.given_centres.to_vector()),
        labels(layout.points),
        squared(layout.points, 1) {}

  /// Lets these centres claim points. Centre 0 begins afresh.
  void offer(int first_centre, int end_centre) {
    constexpr Index run = 256;
    parallel_for(layout.points, Index{3} * (end_centre - first_centre) * layout.columns,
                 [&](Index begin, Index end) {
                   for (Index first = begin; first < end; first += run) {
                     for (int centre = first_centre; centre < end_centre; ++centre)
                       offer_to<run>(centre, first, std::min(run, end - first));
                   }
                 });
  }

  template <Index most>
  void offer_to(int centre, Index first, Index count) {
    std::array<float, most> sums{};
    for (int column = 0; column < layout.columns; ++column) {
      const float* const xs = &data.points[layout.point_at(first, column)];
      const float at = centres[layout.centre_at(0, centre, column)];
      for (Index i = 0; i < count; ++i) sums[i] += (xs[i] - at) * (xs[i] - at);
    }
    for (Index i = 0; i < count; ++i) {
      if (centre > 0 && sums[i] >= squared[first + i]) continue;
      squared[first + i] = sums[i];
      labels[first + i] = centre;
    }
  }

  void draw_starts(std::uint64_t seed, int restart) {
    for (int centre = 0; centre < layout.k; ++centre) {
      if (centre > 0) offer(centre - 1, centre);
      const Index point = tournament(squared, seed, restart, centre).second;
      for (int column = 0; column < layout.columns; ++column)
        centres[layout.centre_at(0, centre, column)] = data.points[layout.point_at(point, column)];
    }
  }

  void move_centres() {
    std::vector<Index> sizes(layout.k);
    for (const std::int32_t label : labels) ++sizes[label];
    parallel_for(layout.columns, 8 * layout.points, [&](Index begin, Index end) {
      for (Index column = begin; column < end; ++column) move_column(column, sizes);
    });
  }

  void move_column(Index column, const std::vector<Index>& sizes) {
    const float scale = data.fixed_scales[column];
    std::vector<std::int64_t> sums(layout.k);
    for (Index point = 0; point < layout.points; ++point)
      sums[labels[point]] += std::llrint(data.points[layout.point_at(point, column)] * scale);
    for (int centre = 0; centre < layout.k; ++centre) {
      if (sizes[centre] == 0) continue;
      const double mean = static_cast<double>(sums[centre]) / static_cast<double>(sizes[centre]);
      centres[layout.centre_at(0, centre, column)] = static_cast<float>(mean) / scale;
    }
  }

  /// Returns how many times the centres moved.
  int settle(int most_steps) {
    offer(0, layout.k);
    int steps = 0;
    for (std::vector<std::int32_t> before; steps < most_steps && labels != before; ++steps) {
      before = labels;
      move_centres();
      offer(0, layout.k);
    }
    return steps;
  }

  const ClusterLayout& layout;
  const ConditionedPoints& data;
  std::vector<float> centres;
  std::vector<std::int32_t> labels;
  std::vector<float> squared;
};

Output reference(const Input& input) {
  const ClusterLayout layout(input);
  const ConditionedPoints data(input);
  Output best;
  float least = std::numeric_limits<float>::infinity();
  for (int restart = 0; restart < layout.restarts; ++restart) {
    Lloyd run(layout, data);
    if (input.init.size() == 0) run.draw_starts(input.seed, restart);
    const int steps = run.settle(input.iterations);
    const float inertia = tournament(run.squared, 0, 0, 0).first;
    if (inertia >= least) continue;
    least = inertia;
    best = data.frame.restore(layout, run.labels, run.centres, inertia, steps);
  }
  return best;
}

/// The inertia is a double, in the squares of the input's units.
void require_squarable(const Input& input) {
  double spread = 0;
  for (const Array<double>* table : {&input.points, &input.init}) {
    for (Index row = 0; table->size() > 0 && row < table->rows(); ++row) {
      for (Index column = 0; column < table->columns(); ++column)
        spread = std::max(spread, std::abs((*table)(row, column) - input.points(0, column)));
    }
  }
  if (spread > 1e140 || (spread > 0 && spread < 1e-140))
    throw InputError(fmt::format("coordinates {:g} apart cannot be squared; rescale them", spread));
}

void require_sizes(Index points, Index columns, int k) {
  if (points == 0 || columns == 0) throw InputError("there are no points to cluster");
  if (columns > 128) throw InputError(fmt::format("points may have up to 128 columns, not {}", columns));
  if (k > points)
    throw InputError(fmt::format("{} clusters are more than the {} points; choose a smaller --k", k, points));
}

void validate(const Input& input) {
  const Index columns = input.points.columns();
  require_sizes(input.points.rows(), columns, input.k.value_or(1));
  if (input.k.value_or(1) < 1) throw InputError("--k must be at least 1");
  if (input.iterations < 0) throw InputError("--iterations must not be negative");
  if (input.restarts < 1 || input.restarts > 1'000'000)
    throw InputError(fmt::format("--restarts must be 1 to 1000000, not {}", input.restarts));
  if (input.init.size() > 0 && input.init.columns() != columns) {
    throw InputError(
        fmt::format("--init has {} columns, but the points have {}", input.init.columns(), columns));
  }
  const int k = ClusterLayout(input).k;
  if (input.k.value_or(k) != k)
    throw InputError(fmt::format("--k is {}, but --init has {} rows", *input.k, k));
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

std::vector<Index> cluster_sizes(const Output& output) {
  std::vector<Index> sizes(output.centres.rows());
  for (const std::int32_t label : output.labels) {
    if (label >= 0 && label < std::ssize(sizes)) ++sizes[label];
  }
  return sizes;
}

std::string summarise(const Input&, const Output& output) {
  constexpr Index most_shown = 32;
  const std::vector<Index> sizes = cluster_sizes(output);
  const Index columns = output.centres.columns();
  std::string text = fmt::format("inertia: {:.8g}\niterations: {}\nlabel  points  centre\n", output.inertia,
                                 output.iterations);
  for (Index label = 0; label < std::min(std::ssize(sizes), most_shown); ++label) {
    text += fmt::format("{:5} {:7}  {:.7g}\n", label, sizes[label],
                        fmt::join(output.centres.values().subspan(label * columns, columns), ", "));
  }
  if (std::ssize(sizes) > most_shown) text += "... (-o centres=FILE saves them all)\n";
  return text;
}

/// Each column's sum of squares about its mean.
std::vector<double> spreads_of(const Array<double>& points) {
  std::vector<double> means(points.columns());
  std::vector<double> spreads(points.columns());
  for (Index row = 0; row < points.rows(); ++row) {
    for (Index column = 0; column < points.columns(); ++column) {
      const double step = points(row, column) - means[column];
      means[column] += step / static_cast<double>(row + 1);
      spreads[column] += step * (points(row, column) - means[column]);
    }
  }
  return spreads;
}

std::vector<std::string> warnings(const Input& input, const Output& output) {
  std::vector<std::string> found;
  if (input.iterations > 0 && output.iterations == input.iterations)
    found.push_back(
        fmt::format("it used all {} iterations, so labels may still be changing", input.iterations));
  if (const auto empty = std::ranges::count(cluster_sizes(output), 0); empty > 0)
    found.push_back(fmt::format("clusters with no points: {} of {}", empty, output.centres.rows()));
  const std::vector<double> spreads = spreads_of(input.points);
  const auto widest = std::ranges::max_element(spreads);
  if (spreads.size() > 1 && *widest > 0.99 * std::reduce(spreads.begin(), spreads.end())) {
    found.push_back(
        fmt::format("coordinate {} has over 99% of the variance, so the others hardly count; standardise the "
                    "columns if they should",
                    widest - spreads.begin() + 1));
  }
  return found;
}

/// The two columns in which the clusters differ most, in their own order.
std::pair<Index, Index> telling_columns(const Output& output) {
  const std::vector<Index> sizes = cluster_sizes(output);
  std::vector<std::pair<double, Index>> ranked;
  for (Index column = 0; column < output.centres.columns(); ++column) {
    double mean = 0;
    double between = 0;
    for (Index label = 0; label < std::ssize(sizes); ++label)
      mean += output.centres(label, column) * sizes[label] / output.labels.size();
    for (Index label = 0; label < std::ssize(sizes); ++label)
      between += std::pow(output.centres(label, column) - mean, 2) * sizes[label];
    ranked.emplace_back(-between, column);
  }
  std::ranges::sort(ranked);
  return std::minmax(ranked[0].second, ranked[ranked.size() > 1 ? 1 : 0].second);
}

/// One column is drawn against the row's number.
Picture picture(const Input& input, const Output& output) {
  const auto [across, up] = telling_columns(output);
  const Index count = input.points.rows();
  std::vector<double> pairs;
  for (Index row = 0; row < count; ++row)
    pairs.insert(pairs.end(), {input.points(row, across), up == across ? row : input.points(row, up)});
  const Array<double> shown({count, 2}, std::move(pairs));
  const Bounds bounds = bounds_for(shown, {});

  Picture plot(800, 800);
  const double radius = std::clamp(100 / std::sqrt(count), 0.7, 4.0);
  for (Index row = 0; row < count; ++row)
    plot.draw_dot(pixel_of(shown(row, 0), shown(row, 1), bounds, plot), radius,
                  label_colour(output.labels[row]));
  for (Index label = 0; label < output.centres.rows(); ++label) {
    const double y = up == across ? (count - 1) / 2.0 : output.centres(label, up);
    const Pixel centre = pixel_of(output.centres(label, across), y, bounds, plot);
    plot.draw_dot(centre, 9, Colour{});
    plot.draw_dot(centre, 6, label_colour(label));
  }
  return plot;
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
                    {.size = "4500x64", .pattern = given_pattern, .options = options(2, 3, 1)}},
          .large_cases = {{.size = "16777259x1", .options = options(2, 1, 1)},
                          {.size = "262147x7", .pattern = "clustered", .options = options(17, 8, 4)},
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
       .reference = reference,
       .work = work,
       .size_text =
           [](const Input& input) {
             return fmt::format("{}x{}", input.points.rows(), input.points.columns());
           },
       .picture = picture,
       .summarise = summarise,
       .warnings = warnings});
}

void add_kmeans(Registry& registry) { registry.add(KMeans::contract()); }

}  // namespace gpuduel

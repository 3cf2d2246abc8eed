#include "algorithms/kmeans/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/count_and_noun.hpp"
#include "geometry/frame.hpp"

namespace gpuduel {
namespace {

std::vector<Index> cluster_sizes(const KMeans::Output& output) {
  std::vector<Index> sizes(output.centres.rows());
  for (const std::int32_t label : output.labels) {
    if (label >= 0 && label < std::ssize(sizes)) ++sizes[label];
  }
  return sizes;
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

/// The two columns in which the clusters differ most, in their own order.
std::pair<Index, Index> most_distinct_columns(const KMeans::Output& output) {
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

}  // namespace

std::string summarise_clusters(const KMeans::Input&, const KMeans::Output& output) {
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

std::vector<std::string> warn_about_clusters(const KMeans::Input& input, const KMeans::Output& output) {
  std::vector<std::string> found;
  if (input.iterations > 0 && output.iterations == input.iterations)
    found.push_back(fmt::format("it stopped at the limit of {}, so labels may still be changing",
                                count_and_noun(input.iterations, "iteration")));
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

/// One column is drawn against the row's number.
Picture draw_clusters(const KMeans::Input& input, const KMeans::Output& output) {
  const auto [across, up] = most_distinct_columns(output);
  const Index count = input.points.rows();
  std::vector<double> pairs;
  for (Index row = 0; row < count; ++row)
    pairs.insert(pairs.end(), {input.points(row, across), up == across ? row : input.points(row, up)});
  const Array<double> shown({count, 2}, std::move(pairs));
  const Bounds bounds = bounds_for(shown, {});

  Picture plot(800, 800);
  const bool are_few = output.centres.rows() <= 16;
  const double radius = std::clamp(100 / std::sqrt(count), 0.7, 4.0);
  for (Index row = 0; row < count; ++row)
    plot.draw_dot(pixel_of(shown(row, 0), shown(row, 1), bounds, plot), radius,
                  label_colour(output.labels[row]));
  for (Index label = 0; label < output.centres.rows(); ++label) {
    const double y = up == across ? (count - 1) / 2.0 : output.centres(label, up);
    const Pixel centre = pixel_of(output.centres(label, across), y, bounds, plot);
    plot.mark({.points = {centre}, .radius = 9, .colour = {}, .label = are_few ? std::to_string(label) : ""});
    plot.mark({.points = {centre}, .radius = 6, .colour = label_colour(label)});
  }

  const auto axis = [](Index column, double from, double to) {
    return Annotations::Axis{
        .name = fmt::format("coordinate {}", column + 1), .from = from, .to = to, .column = column};
  };
  Annotations& annotations = plot.annotations;
  annotations.title =
      fmt::format("k-means: {} of {}, inertia {:.6g}", count_and_noun(output.centres.rows(), "cluster"),
                  count_and_noun(count, "point"), output.inertia);
  annotations.panels = {{axis(across, bounds.x0, bounds.x1), axis(up, bounds.y0, bounds.y1)}};
  if (up == across)
    annotations.panels[0].y = {"row", bounds.y0, bounds.y1, Annotations::Axis::Scale::whole_numbers};
  const std::vector<Index> sizes = cluster_sizes(output);
  for (Index label = 0; are_few && label < std::ssize(sizes); ++label)
    annotations.legend.push_back(
        {label_colour(label), fmt::format("{}: {}", label, count_and_noun(sizes[label], "point"))});
  annotations.legend.push_back({Colour{}, "black ring: the centre of its colour's cluster"});
  return plot;
}

}  // namespace gpuduel

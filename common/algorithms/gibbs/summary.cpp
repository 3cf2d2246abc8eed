#include "algorithms/gibbs/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <gpuduel/reference.hpp>

#include "algorithms/gibbs/theta_posterior.hpp"

namespace gpuduel {
namespace {

/// Alpha or beta, as the summary, the warnings and the picture see it.
struct SampledParameter {
  SampledParameter(const Gibbs::Input& input, const Gibbs::Output& output, int which)
      : name(which == 0 ? "alpha" : "beta"),
        option(which == 0 ? "--a0" : "--b0"),
        limit(which == 0 ? input.a0 : input.b0),
        mean(which == 0 ? output.alpha_mean : output.beta_mean),
        r_hat(output.r_hat[which]),
        ess(output.ess[which]),
        samples(which == 0 ? output.alpha_samples : output.beta_samples),
        sorted(samples.to_vector()) {
    std::ranges::sort(sorted, {}, [](float value) { return sort_rank(value); });
  }

  double quantile(double share) const { return sorted[std::lround(share * (std::ssize(sorted) - 1))]; }

  double deviation() const {
    double squares = 0;
    for (const float value : sorted) squares += (value - mean) * (value - mean);
    return std::sqrt(squares / static_cast<double>(sorted.size()));
  }

  const char* name;
  const char* option;
  double limit;
  double mean;
  double r_hat;
  double ess;
  Array<float> samples;
  std::vector<float> sorted;
};

constexpr int panel_height = 280;
constexpr int trace_width = 800;
constexpr int histogram_width = 240;
constexpr int margin = 20;
constexpr int gap_for_an_axis = 70;
constexpr Colour histogram_colour{.red = 110, .green = 120, .blue = 140};
constexpr Colour theta_colour{.red = 0, .green = 114, .blue = 178};
constexpr auto whole_numbers = Annotations::Axis::Scale::whole_numbers;

/// Each chain in its own colour, and on the same scale beside them a histogram. Lines mark the 95% interval.
void draw_panel(const SampledParameter& parameter, int top, Picture& picture) {
  const double low = parameter.quantile(0);
  const double range = parameter.quantile(1) > low ? parameter.quantile(1) - low : 1;
  const auto y_of = [&](double value) { return top + (1 - (value - low) / range) * (panel_height - 1); };
  const Index length = parameter.samples.columns();
  const auto at = [&](Index chain, Index i) {
    return Pixel{margin + (i + 0.5) * trace_width / length, y_of(parameter.samples(chain, i))};
  };
  // Chains take turns, so that none hides the others.
  for (Index i = 0; i < length; ++i) {
    for (Index turn = 0; turn < parameter.samples.rows(); ++turn) {
      const Index chain = (turn + i * trace_width / length) % parameter.samples.rows();
      picture.draw_line(at(chain, std::max<Index>(i - 1, 0)), at(chain, i), label_colour(chain));
    }
  }

  constexpr int bar = 5;
  std::vector<Index> bins(panel_height / bar);
  for (const float value : parameter.sorted) ++bins[static_cast<std::size_t>(y_of(value) - top) / bar];
  const Index tallest = std::ranges::max(bins);
  for (int y = 0; y < panel_height; ++y) {
    for (int x = 0; x < ceil_div(bins[y / bar] * histogram_width, tallest); ++x)
      picture.set(2 * margin + trace_width + x, top + y, histogram_colour);
  }
  const double right = picture.width() - margin;
  for (const double value : {parameter.quantile(0.025), parameter.quantile(0.975)}) {
    picture.mark({.kind = Annotations::Mark::Kind::lines,
                  .points = {{margin, y_of(value)}, {right, y_of(value)}},
                  .colour = {}});
  }

  const Pixel top_left{margin, 1.0 * top};
  const Pixel bottom_right{margin + trace_width, 1.0 * top + panel_height};
  picture.annotations.panels.push_back({{}, {parameter.name, low, low + range}, top_left, bottom_right});
}

/// Each row's mean and interval. Of many rows, some that are evenly spread from the least mean to the
/// greatest.
void draw_thetas(const Gibbs::Input& input, const Gibbs::Output& output, int top, Picture& picture) {
  const Array<double>& means = output.theta_mean;
  const Index shown = std::min<Index>(means.size(), 100);
  if (shown == 0) return;
  const bool shows_all = shown == means.size();
  std::vector<Index> rows(means.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (!shows_all)
    std::ranges::sort(rows, {}, [&](Index row) { return sort_rank(static_cast<float>(means[row])); });
  for (Index i = 0; i < shown; ++i) rows[i] = rows[(2 * i + 1) * means.size() / (2 * shown)];

  const ThetaPosterior posterior(input, output);
  std::vector<std::array<double, 2>> intervals;
  double highest = 0;
  for (Index i = 0; i < shown; ++i) {
    intervals.push_back(posterior.interval(rows[i]));
    highest = std::max({highest, 1.05 * intervals[i][1], 1.05 * means[rows[i]]});
  }

  const Pixel top_left{margin, 1.0 * top};
  const Pixel bottom_right{picture.width() - 1.0 * margin, 1.0 * top + panel_height};
  for (Index i = 0; i < shown; ++i) {
    const auto at = [&](double theta) {
      return Pixel{std::lerp(top_left.x, bottom_right.x, (i + 0.5) / shown),
                   std::lerp(bottom_right.y, top_left.y, theta / highest)};
    };
    picture.mark({.kind = Annotations::Mark::Kind::lines,
                  .points = {at(intervals[i][0]), at(intervals[i][1])},
                  .colour = theta_colour});
    picture.mark({.points = {at(means[rows[i]])}, .radius = 4, .colour = theta_colour});
  }
  const Annotations::Axis across =
      shows_all
          ? Annotations::Axis{"row", -0.5, shown - 0.5, whole_numbers}
          : Annotations::Axis{fmt::format("percentile of the mean, among {} rows", means.size()), 0, 100};
  picture.annotations.panels.push_back({across, {"theta", 0, highest}, top_left, bottom_right});
}

std::string summarise_thetas(const Gibbs::Input& input, const Gibbs::Output& output) {
  constexpr Index most_shown = 64;
  const Array<double>& means = output.theta_mean;
  const Index shown = means.size() > most_shown ? 5 : means.size();
  const ThetaPosterior posterior(input, output);
  std::string text = fmt::format("\n{:5} {:>11} {:>11} {:>11}\n", "row", "theta_mean", "2.5%", "97.5%");
  for (Index row = 0; row < shown; ++row) {
    const auto [low, high] = posterior.interval(row);
    text += fmt::format("{:<5} {:11.4g} {:11.4g} {:11.4g}\n", row, means[row], low, high);
  }
  return text + (shown < means.size() ? "... (-o FILE and -o theta_interval=FILE save them all)\n" : "");
}

}  // namespace

std::string summarise_chains(const Gibbs::Input& input, const Gibbs::Output& output) {
  std::string text = fmt::format("{:5} {:>11} {:>11} {:>11} {:>11} {:>7} {:>8}\n", "", "mean", "sd", "2.5%",
                                 "97.5%", "R-hat", "ESS");
  for (const int which : {0, 1}) {
    const SampledParameter parameter(input, output, which);
    text += fmt::format("{:5} {:11.5g} {:11.5g} {:11.5g} {:11.5g} {:7.3f} {:8.0f}\n", parameter.name,
                        parameter.mean, parameter.deviation(), parameter.quantile(0.025),
                        parameter.quantile(0.975), parameter.r_hat, parameter.ess);
  }
  return text + summarise_thetas(input, output);
}

/// The thresholds are those of Vehtari, Gelman, Simpson, Carpenter and Buerkner (2021).
std::vector<std::string> warn_about_chains(const Gibbs::Input& input, const Gibbs::Output& output) {
  std::vector<std::string> found;
  for (const int which : {0, 1}) {
    const SampledParameter parameter(input, output, which);
    const bool has_mixed = parameter.r_hat <= 1.01 && parameter.ess >= 400;
    if (!has_mixed) {
      found.push_back(
          fmt::format("do not trust {}: R-hat is {:.3f} (want at most 1.01) and ESS {:.0f} (want 400); raise "
                      "--burn-in and --iterations",
                      parameter.name, parameter.r_hat, parameter.ess));
    }
    if (parameter.quantile(0.975) > 0.9 * parameter.limit) {
      found.push_back(fmt::format("{} reaches the end of its prior, so the answer depends on {}",
                                  parameter.name, parameter.option));
    }
  }
  return found;
}

/// Alpha above beta, and both above the thetas.
Picture draw_chains(const Gibbs::Input& input, const Gibbs::Output& output) {
  constexpr int top_of_thetas = 3 * margin + 2 * panel_height + gap_for_an_axis;
  Picture panels(3 * margin + trace_width + histogram_width, top_of_thetas + panel_height + margin);
  for (const int which : {0, 1})
    draw_panel({input, output, which}, margin + which * (panel_height + margin), panels);
  Annotations& annotations = panels.annotations;
  annotations.panels.back().x = {"sweep after the burn-in", -0.5, output.beta_samples.columns() - 0.5,
                                 whole_numbers};
  draw_thetas(input, output, top_of_thetas, panels);

  using enum Annotations::LegendEntry::Symbol;
  annotations.title =
      fmt::format("Posterior means: alpha {:.4g}, beta {:.4g}", output.alpha_mean, output.beta_mean);
  for (Index chain = 0; chain < std::min<Index>(output.alpha_samples.rows(), 8); ++chain)
    annotations.legend.push_back({label_colour(chain), fmt::format("chain {}", chain), line});
  annotations.legend.insert(annotations.legend.end(), {{histogram_colour, "histogram", area},
                                                       {Colour{}, "95% interval", line},
                                                       {theta_colour, "mean and 95% interval", dot}});
  return panels;
}

}  // namespace gpuduel

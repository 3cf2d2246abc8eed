#include "algorithms/gibbs/summary.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <gpuduel/reference.hpp>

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
      picture.set(2 * margin + trace_width + x, top + y, {.red = 110, .green = 120, .blue = 140});
  }
  for (const double value : {parameter.quantile(0.025), parameter.quantile(0.975)})
    picture.draw_line({margin, y_of(value)}, {picture.width() - 1.0 * margin, y_of(value)}, Colour{});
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
  constexpr Index most_shown = 64;
  const Index shown = output.theta_mean.size() > most_shown ? 5 : output.theta_mean.size();
  text += "theta_mean:";
  for (Index row = 0; row < shown; ++row) text += fmt::format(" {:.4g}", output.theta_mean[row]);
  return text + (shown < output.theta_mean.size() ? " ... (-o FILE saves them all)\n" : "\n");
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

/// Alpha above beta.
Picture draw_chains(const Gibbs::Input& input, const Gibbs::Output& output) {
  Picture panels(3 * margin + trace_width + histogram_width, 3 * margin + 2 * panel_height);
  for (const int which : {0, 1})
    draw_panel({input, output, which}, margin + which * (panel_height + margin), panels);
  return panels;
}

}  // namespace gpuduel

#pragma once

#include <algorithm>
#include <cmath>

namespace gpuduel {

/// A weighted sum of Gamma draws, each made from the chain's state at the time.
struct GammaSum {
  double mean = 0;
  double variance = 0;
  double largest_scale = 0;

  static GammaSum of_one(double shape, double rate) {
    const double scale = 1 / rate;
    return {.mean = shape * scale, .variance = shape * scale * scale, .largest_scale = scale};
  }

  void add(const GammaSum& term, double weight) {
    mean += weight * term.mean;
    variance += weight * weight * term.variance;
    largest_scale = std::max(largest_scale, weight * term.largest_scale);
  }

  /// How far the sum may lie from its mean: Bernstein's bound for a chance of e^-30 on each side, and then
  /// the rounding of floats.
  double bound() const { return std::sqrt(60 * variance) + 30 * largest_scale + 4e-6 * mean + 1e-37; }
};

}  // namespace gpuduel

#include "duel/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gpuduel::app::duel {
namespace {

constexpr double usual_rtol = 1e-5;

/// GPUs flush what is smaller to zero, and llvmpipe does not always.
constexpr double least_normal = std::numeric_limits<float>::min();

/// The gap between the numbers around `magnitude`, in a format with so many bits of fraction.
double spacing_at(double magnitude, int fraction_bits, int least_exponent) {
  return std::ldexp(
      1.0, std::max(magnitude > 0 ? std::ilogb(magnitude) : least_exponent, least_exponent) - fraction_bits);
}

double unit_of(gl::Precision precision, double magnitude) {
  if (precision == gl::Precision::half) return spacing_at(magnitude, 10, -14);
  // A little more, since k / 255 is itself rounded to a float.
  return precision == gl::Precision::byte ? 1.0001 / 255 : 0;
}

template <class ValueAt>
std::vector<double> largest_by_channel(const Array<float>& texels, const ValueAt& value_at) {
  std::vector<double> largest(texels.columns());
  for (Index i = 0; i < texels.size(); ++i)
    largest[i % texels.columns()] = std::max(largest[i % texels.columns()], value_at(i));
  return largest;
}

}  // namespace

FieldPair::FieldPair(const Field& field, Array<float> expected, Array<float> got, Index writes)
    : field_(&field), expected_(std::move(expected)), got_(std::move(got)), bounds_(expected_.size()) {
  const auto finite_magnitude = [&](Index i) {
    return std::isfinite(expected_[i]) ? std::abs(double{expected_[i]}) : 0.0;
  };
  magnitudes_ = largest_by_channel(expected_, finite_magnitude);

  // A constant, such as an alpha of 1, is never rounded.
  const double largest_varying = std::ranges::max(largest_by_channel(expected_, [&](Index i) {
    return expected_[i] == expected_[i % expected_.columns()] ? 0.0 : finite_magnitude(i);
  }));

  const Tolerance& tolerance = field.tolerance;
  const double rtol = tolerance.rtol.value_or(tolerance.ulps ? 0 : usual_rtol);
  for (int channel = 0; channel < field.format.channels; ++channel) {
    const double by_scale = std::max(tolerance.atol.value_or(0) + rtol * magnitudes_[channel], least_normal);
    // Channels feed each other, so an earlier rounding may have been that of the largest.
    const double by_format =
        unit_of(field.format.precision, magnitudes_[channel]) +
        static_cast<double>(writes - 1) *
            unit_of(field.format.precision, std::max(magnitudes_[channel], largest_varying));
    for (Index i = channel; i < expected_.size(); i += field.format.channels) {
      const double by_ulps =
          tolerance.ulps ? static_cast<double>(*tolerance.ulps) * spacing_at(finite_magnitude(i), 23, -126)
                         : 0;
      bounds_[i] = std::max(by_scale, by_ulps) + by_format;
    }
  }
  verdict_ =
      compare_within(field.name, {expected_.shape(), {expected_.begin(), expected_.end()}}, bounds_, got_);
}

double FieldPair::error_at(Index index) const {
  const double expected = expected_[index];
  const double got = got_[index];
  if (expected == got || (std::isnan(expected) && std::isnan(got))) return 0;
  return std::isnan(expected - got) ? std::numeric_limits<double>::infinity() : std::abs(expected - got);
}

std::vector<double> FieldPair::largest_errors() const {
  return largest_by_channel(expected_, [&](Index i) { return error_at(i); });
}

std::vector<double> FieldPair::largest_bounds() const {
  return largest_by_channel(expected_, [&](Index i) { return bounds_[i]; });
}

}  // namespace gpuduel::app::duel

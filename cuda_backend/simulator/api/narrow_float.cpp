#include "simulator/narrow_float.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace gpuduel::simulator {
namespace {

int exponent_bias(int format) { return (1 << (14 - format)) - 1; }
unsigned infinity_bits(int format) { return 0x7fffU >> format << format; }

}  // namespace

double widen(std::uint16_t bits, int format) {
  const unsigned magnitude = bits & 0x7fffU;
  const double sign = bits == magnitude ? 1 : -1;
  if (magnitude > infinity_bits(format)) return std::numeric_limits<double>::quiet_NaN();
  if (magnitude == infinity_bits(format)) return sign * std::numeric_limits<double>::infinity();
  // Subnormals share the least normal exponent, and lack its leading one.
  const int exponent = std::max(1, static_cast<int>(magnitude >> format));
  return sign * std::ldexp(magnitude - ((exponent - 1) << format), exponent - exponent_bias(format) - format);
}

std::uint16_t narrow(double value, int format, int rounding) {
  if (std::isnan(value)) return 0x7fff;
  const unsigned sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | infinity_bits(format);
  const int bias = exponent_bias(format);
  const int exponent = std::clamp(std::ilogb(value), 1 - bias, bias);
  const double steps = std::ldexp(std::abs(value), format - exponent);
  const bool is_outwards = rounding == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
  double whole = is_outwards ? std::ceil(steps) : std::floor(steps);
  if (rounding == FE_TONEAREST) whole = std::nearbyint(steps);
  // A fraction that rounds up to two carries into the exponent by itself.
  const double magnitude = whole + ((exponent + bias - 1) << format);
  const unsigned largest = infinity_bits(format) - (rounding == FE_TONEAREST || is_outwards ? 0 : 1);
  return sign | static_cast<unsigned>(std::min<double>(magnitude, largest));
}

double narrow_fma(double a, double b, double c) {
  // The product is exact. An inexact sum is made odd, so that the second rounding sees no false tie.
  const double product = a * b;
  const double sum = product + c;
  const double part_of_c = sum - product;
  const double lost = (product - (sum - part_of_c)) + (c - part_of_c);
  if (!std::isfinite(sum) || lost == 0 || (std::bit_cast<std::uint64_t>(sum) & 1) != 0) return sum;
  return std::nextafter(sum, lost * std::numeric_limits<double>::infinity());
}

}  // namespace gpuduel::simulator

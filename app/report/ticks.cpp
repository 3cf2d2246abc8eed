#include "report/ticks.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace gpuduel::app::report {
namespace {

using Scale = Annotations::Axis::Scale;

/// With all digits down to 10^last_digit, so that neighbouring ticks differ however far they lie from 0.
std::string tick_text(double value, int last_digit) {
  if (value == 0) return "0";
  if (last_digit >= -5 && std::abs(value) < 1e9)
    return fmt::format("{:.{}f}", value, std::max(0, -last_digit));
  const auto first_digit = static_cast<int>(std::floor(std::log10(std::abs(value))));
  return fmt::format("{:.{}g}", value, std::max(1, first_digit - last_digit + 1));
}

/// At the multiples of `factor` times 10^exponent. On a logarithmic axis, `from` and `to` are exponents.
std::vector<Tick> ticks_at(int factor, int exponent, double from, double to, Scale scale) {
  const double step = factor * std::pow(10.0, exponent);
  const double first = std::ceil(std::min(from, to) / step);
  const auto count = static_cast<int>(std::floor(std::max(from, to) / step) - first) + 1;
  std::vector<Tick> ticks;
  for (int i = 0; i < count; ++i) {
    const double value = (first + i) * step;
    ticks.push_back({(value - from) / (to - from),
                     scale == Scale::logarithmic ? tick_text(std::pow(10.0, value), static_cast<int>(value))
                                                 : tick_text(value, exponent)});
  }
  return ticks;
}

}  // namespace

std::vector<Tick> ticks_of(const Annotations::Axis& axis, double length,
                           const std::function<double(const std::string& label)>& space) {
  const bool is_logarithmic = axis.scale == Scale::logarithmic;
  const double from = is_logarithmic ? std::log10(axis.from) : axis.from;
  const double to = is_logarithmic ? std::log10(axis.to) : axis.to;
  const double span = std::abs(to - from);
  if (!std::isnormal(span / 100) || span < 1e-14 * std::abs(from)) return {};

  const int finest = static_cast<int>(std::floor(std::log10(span))) - 1;
  for (int exponent = axis.scale == Scale::linear ? finest : std::max(finest, 0);; ++exponent) {
    for (const int factor : {1, 2, 5}) {
      std::vector<Tick> ticks = ticks_at(factor, exponent, from, to, axis.scale);
      const auto fits = [&](const Tick& tick) {
        return space(tick.text) <= length * std::abs(ticks[1].fraction - ticks[0].fraction);
      };
      if (ticks.size() < 2 || std::ranges::all_of(ticks, fits)) return ticks;
    }
  }
}

}  // namespace gpuduel::app::report

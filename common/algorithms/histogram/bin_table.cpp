#include "algorithms/histogram/bin_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <gpuduel/reference.hpp>

namespace gpuduel {
namespace {

double value_at(ElementType type, Key key) {
  return with_32_bit_type(type, [key]<class T>(T) -> double { return value_of_key<T>(key); });
}

template <class T>
BinTable table_of(int bins, double low, double high) {
  constexpr bool is_float = std::is_same_v<T, float>;
  constexpr double least = std::numeric_limits<T>::lowest();
  constexpr double greatest = std::numeric_limits<T>::max();
  const auto key_of = [](double value) { return ordered_key(static_cast<T>(value)); };
  const auto start_of = [&](int bin) {
    const double edge = low + bin * (high - low) / bins;
    return std::max(is_float ? static_cast<float>(edge) : std::ceil(edge), least);
  };
  const double end = std::min(is_float ? static_cast<float>(high) : std::floor(high), greatest);

  BinTable table{.starts = std::vector<Key>(bins, Binning{}.first)};
  if (start_of(0) > end) return table;
  int reached = 0;
  for (; reached < bins && start_of(reached) <= end; ++reached)
    table.starts[reached] = key_of(start_of(reached));

  const double scale = low < high ? bins / (high - low) : 0;
  const double towards_the_bin_above = bins * 0x1p-22;  // Where a value that lies on an edge belongs.
  table.binning = {.first = table.starts.front(),
                   .last = key_of(end),
                   .last_bin = static_cast<std::uint32_t>(reached - 1),
                   .scale = static_cast<float>(scale),
                   .bias = static_cast<float>((start_of(0) - low) * scale + towards_the_bin_above)};
  return table;
}

}  // namespace

BinTable bin_table(ElementType type, int bins, double low, double high) {
  const FloatMode exact_edges(Subnormals::keep);
  return with_32_bit_type(type, [&]<class T>(T) { return table_of<T>(bins, low, high); });
}

BinTable bin_table_between(ElementType type, int bins, std::uint64_t extremes) {
  const FloatMode exact_edges(Subnormals::keep);
  const auto least = static_cast<Key>(extremes);
  const Key greatest = ~static_cast<Key>(extremes >> 32);
  if (least > greatest) return bin_table(type, bins, 0, 1);
  const double margin = least == greatest ? 0.5 : 0;
  return bin_table(type, bins, value_at(type, least) - margin, value_at(type, greatest) + margin);
}

}  // namespace gpuduel

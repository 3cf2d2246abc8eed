#include "algorithms/compact/key_filter.hpp"

#include <algorithm>
#include <cmath>

#include <gpuduel/reference.hpp>

namespace gpuduel {
namespace {

/// Empty when `first` is above `last`.
struct KeyRange {
  Index first;
  Index last;
};

/// The keys of all values but NaN.
template <class T>
KeyRange all_keys() {
  return {ordered_key(sure_loser<T>(true)), ordered_key(sure_loser<T>(false))};
}

/// The keys of the values that equal `threshold`. An empty range still lies between the lesser and the
/// greater.
template <class T>
KeyRange equal_keys(double threshold) {
  if constexpr (std::is_same_v<T, float>) {
    const FloatMode exact_rounding(Subnormals::keep);
    const volatile auto rounded = static_cast<float>(threshold);  // Volatile, to round while that mode holds.
    return {ordered_key(rounded), ordered_key(rounded)};
  } else {
    const double near = std::clamp(threshold, -0x1p40, 0x1p40);
    const Index zero = ordered_key(T{0});
    return {zero + static_cast<Index>(std::ceil(near)), zero + static_cast<Index>(std::floor(near))};
  }
}

/// For `ne`, the keys that fail.
template <class T>
KeyRange related_keys(const Compact::Test& test) {
  if (std::isnan(test.threshold)) return {1, 0};
  const KeyRange all = all_keys<T>();
  KeyRange keys = equal_keys<T>(test.threshold);
  using enum Compact::Relation;
  if (test.relation == lt) keys = {all.first, keys.first - 1};
  if (test.relation == le) keys = {all.first, keys.last};
  if (test.relation == gt) keys = {keys.last + 1, all.last};
  if (test.relation == ge) keys = {keys.first, all.last};
  return {std::max(keys.first, all.first), std::min(keys.last, all.last)};
}

}  // namespace

KeyFilter filter_for(const Compact::Input& input) {
  const auto [first, last] =
      with_32_bit_type(input.values.type(), [&]<class T>(T) { return related_keys<T>(input.keep); });
  const KeyFilter filter{.first = static_cast<Key>(first), .size = std::max<Index>(last - first + 1, 0)};
  return input.keep.relation == Compact::Relation::ne ? filter.opposite() : filter;
}

}  // namespace gpuduel

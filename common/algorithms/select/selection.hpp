// What the backends share of selecting.
#pragma once

#include <functional>

#include <gpuduel/array.hpp>

#include "numerics/places.hpp"

namespace gpuduel {

/// Both ends are included.
struct Places {
  Place first = 0;
  Place last = ~Place{0};

  constexpr bool contains(Place place) const { return first <= place && place <= last; }
};

/// Whether floats with different bits have this key, so that it matters which of the ties is picked.
constexpr bool is_shared_by_floats(Key key) { return key == ordered_key(0.0F) || key == nan_key; }

/// Random bits from a counter: the finaliser of Appleby's MurmurHash3.
constexpr std::uint32_t scramble(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x85ebca6bU;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
  return bits ^ bits >> 16;
}

/// A sample has one value from each of this many equal stretches of a list.
inline constexpr int sample_size = 8192;

constexpr Index sample_position(int sample, Index count) {
  return (sample * count + (Index{scramble(sample) >> 1} * count >> 31)) / sample_size;
}

struct Pivot {
  Scalar value;
  Index position;
};

/// The two passes of QuickSelect. Both test each value from two sides, and neither moves any.
struct QuickSelectPasses {
  /// The value, of those within the places, for which `scramble(position ^ seed)` is least.
  std::function<Pivot(Places, std::uint32_t seed)> draw;
  std::function<Index(Places)> count;
};

/// The k-th value, from 1, after O(log n) expected passes.
Scalar quick_select(Index k, const QuickSelectPasses& passes);

}  // namespace gpuduel

// Keys made unique, and the network that sorts them on both backends.
#pragma once

#include <vector>

#include <gpuduel/array.hpp>

#include "numerics/ordered_key.hpp"

namespace gpuduel {

/// A value's key above its position. No two values share a place, and places rise as a stable sort does.
using Place = std::uint64_t;

constexpr Place place_of(Key key, Index position) { return Place{key} << 32 | static_cast<Place>(position); }

constexpr Key key_in(Place place) { return static_cast<Key>(place >> 32); }

/// The steps of Batcher's bitonic network. In each, position i is compared with i ^ step, and the lesser goes
/// first. Two sorted runs are merged by comparing them mirrored, and then at halving distances.
inline std::vector<Index> bitonic_steps(Index count) {
  std::vector<Index> steps;
  for (Index run = 1; run < count; run *= 2) {
    steps.push_back(2 * run - 1);
    for (Index distance = run / 2; distance > 0; distance /= 2) steps.push_back(distance);
  }
  return steps;
}

}  // namespace gpuduel

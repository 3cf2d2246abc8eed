// Compact's test as a range of ordered keys, so that one subtraction and one comparison serve every relation.
// Kernels and host code share it; shaders/compact/filter.glsl is its twin.
#pragma once

#include <gpuduel/algorithms/compact.hpp>

#include "numerics/ordered_key.hpp"

namespace gpuduel {

/// The range may wrap round from the last key to the first, so its opposite is a range too.
struct KeyFilter {
  Key first = 0;
  /// From 0 to 2^32.
  Index size = 0;

  template <class T>
  constexpr bool operator()(T value) const {
    return ordered_key(value) - first < size;
  }

  constexpr KeyFilter opposite() const {
    return {.first = static_cast<Key>(first + size), .size = (Index{1} << 32) - size};
  }
};

KeyFilter filter_for(const Compact::Input& input);

}  // namespace gpuduel

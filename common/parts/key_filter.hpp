// Compact's test as a range of ordered keys, so that one subtraction and one comparison serve every relation.
// Kernels and host code share it; shaders/compact/filter.glsl is its twin.
#pragma once

#include <gpuduel/algorithms/compact.hpp>

#include "parts/ordered_key.hpp"

namespace gpuduel {

struct KeyFilter {
  Key lowest = 0;
  /// The highest key of the range, less the lowest.
  Key extent = 0;
  bool keeps_inside = true;

  template <class T>
  constexpr bool operator()(T value) const {
    return (ordered_key(value) - lowest <= extent) == keeps_inside;
  }

  constexpr KeyFilter opposite() const { return {lowest, extent, !keeps_inside}; }
};

KeyFilter filter_for(const Compact::Input& input);

}  // namespace gpuduel

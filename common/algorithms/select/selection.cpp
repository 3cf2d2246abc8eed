#include "algorithms/select/selection.hpp"

#include <gpuduel/error.hpp>

namespace gpuduel {

Scalar quick_select(Index k, const QuickSelectPasses& passes) {
  Places candidates;  // The answer is the k-th of these.
  for (std::uint32_t round = 1;; ++round) {
    const Pivot pivot = passes.draw(candidates, scramble(round));
    const Key key = with_32_bit_type(static_cast<ElementType>(pivot.value.index()),
                                     [&]<class T>(T) { return ordered_key(std::get<T>(pivot.value)); });
    const Place place = place_of(key, pivot.position);
    if (!candidates.contains(place)) throw DeviceError("QuickSelect drew a pivot that is no candidate");

    const Index up_to_pivot = passes.count({.first = candidates.first, .last = place});
    if (up_to_pivot == k) return pivot.value;
    if (up_to_pivot > k) {
      candidates.last = place - 1;
    } else {
      candidates.first = place + 1;
      k -= up_to_pivot;
    }
  }
}

}  // namespace gpuduel

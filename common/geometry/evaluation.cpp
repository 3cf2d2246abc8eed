#include "geometry/evaluation.hpp"

#include <algorithm>

namespace gpuduel {

Index samples_at_once(Index samples, Index functions, Index longest_slice) {
  constexpr Index most_partial_answers = Index{1} << 20;
  const Index affordable = most_partial_answers / ceil_div(functions, longest_slice);
  return round_up(std::min({samples, most_samples, affordable - 7}), 8);
}

}  // namespace gpuduel

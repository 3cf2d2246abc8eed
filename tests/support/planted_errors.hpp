// Wrong running sums, which the bounds of scan and summed-area must catch.
#pragma once

#include <gpuduel/testing.hpp>

#include <limits>
#include <vector>

#include "support/half_precision.hpp"

namespace gpuduel {

/// `sums_of` turns terms into the right sums, and `passes` judges sums against the true `terms`.
template <class SumsOf, class Passes>
void check_that_wrong_sums_fail(const std::vector<float>& terms, const SumsOf& sums_of,
                                const Passes& passes) {
  const std::vector<float> right = sums_of(terms);
  CHECK(passes(right));
  CHECK_FALSE(passes(std::vector<float>(right.size())));

  std::vector<float> shifted{0};
  shifted.insert(shifted.end(), right.begin(), right.end() - 1);
  CHECK_FALSE(passes(shifted));

  std::vector<float> one_dropped = terms;
  one_dropped[terms.size() / 2] = 0;
  CHECK_FALSE(passes(sums_of(one_dropped)));

  std::vector<float> one_nan = right;
  one_nan.back() = std::numeric_limits<float>::quiet_NaN();
  CHECK_FALSE(passes(one_nan));

  std::vector<float> halves = terms;
  for (float& term : halves) term = to_half_precision(term);
  CHECK_FALSE(passes(sums_of(halves)));
}

}  // namespace gpuduel

// Whether Markov chains can be trusted, as in Gelman and others, Bayesian Data Analysis, third edition.
#pragma once

#include <gpuduel/array.hpp>

namespace gpuduel {

struct Mixing {
  /// Near 1 when the halves of all chains agree.
  double r_hat;
  /// How many independent samples would give the mean as well.
  double ess;
};

/// `samples` has one row for each chain. Both are NaN for under four columns, or if nothing varies.
Mixing mixing_of(const Array<float>& samples);

}  // namespace gpuduel

#pragma once

#include <array>
#include <vector>

#include <gpuduel/algorithms/gibbs.hpp>

namespace gpuduel {

/// Given alpha and beta, a row's theta is Gamma(count + alpha, rate exposure + beta). So its posterior is the
/// mean of those over the samples of alpha and beta, and no draw of theta need be kept.
class ThetaPosterior {
 public:
  ThetaPosterior(const Gibbs::Input& input, const Gibbs::Output& output);

  /// The 2.5% and 97.5% quantiles.
  std::array<double, 2> interval(Index row) const;

 private:
  Array<double> counts_;
  Array<double> exposures_;
  /// Alpha and beta, evenly spread over the chains.
  std::vector<std::array<double, 2>> samples_;
};

}  // namespace gpuduel

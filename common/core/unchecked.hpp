#pragma once

#include <gpuduel/contract.hpp>

namespace gpuduel {

/// Whether no bound applied to any value. Any output would have got that verdict, so it is no pass.
inline bool says_nothing(const Verdict& verdict, const Algorithm& algorithm, const std::any& output) {
  return verdict.ok() && verdict.unbounded_count > 0 &&
         verdict.unbounded_count >= algorithm.outputs.front().get(output)->size();
}

}  // namespace gpuduel

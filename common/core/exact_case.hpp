// What `compare` and the conformance suite share of running a contract's exact cases.
#pragma once

#include <any>
#include <optional>
#include <string>

#include <gpuduel/check.hpp>

namespace gpuduel {

using AnyExactCase = ExactCase<std::any, std::any>;

/// Nothing after the last, and from a contract that has none. The cases depend on no value of `input` and on
/// no seed, so whatever replays that input replays them too.
inline std::optional<AnyExactCase> exact_case_for(const Algorithm& algorithm, const std::any& input,
                                                  int number) {
  if (!algorithm.exact_case) return {};
  std::any shapes = algorithm.without_values(input);
  for (const InputField& field : algorithm.inputs) {
    if (field.get_matrix) field.set_matrix(shapes, field.get_matrix(input));
  }
  return algorithm.exact_case(shapes, number);
}

/// What is wrong with a variant's output for an exact case, if anything.
inline std::optional<std::string> fault_in(const Algorithm& algorithm, const AnyExactCase& exact,
                                           const std::any& output) {
  const Verdict verdict = compare_outputs(algorithm, exact.output, output);
  if (verdict.ok()) return {};
  return "on an input of the same shape with " + exact.name + ", which is exact in any order, " +
         verdict.describe();
}

}  // namespace gpuduel
